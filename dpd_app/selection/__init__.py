"""The parts of the selection page: what it compares, its views, and the ranking's stability."""
