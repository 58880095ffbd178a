"""The parts of the curves page: its options, cached fits, sliders and views."""
