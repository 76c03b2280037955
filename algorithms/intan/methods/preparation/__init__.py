"""The steps before a method: impute, encode categories, transform and scale."""
