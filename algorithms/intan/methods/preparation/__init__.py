"""The steps before a method: fill gaps, encode categories, transform and scale."""
