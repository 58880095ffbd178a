"""The lab: the published experiment on one sample, and Monte Carlo studies of the user's design.

`controls` gives a study, `jobs` runs it on the `workers`, and `report` shows it as it grows.
"""
