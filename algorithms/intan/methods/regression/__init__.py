"""Regressors: standard ones, the FRiS regressor, and the blend."""
