"""Controls and views of the two pages about parametric models: distributions and selection."""
