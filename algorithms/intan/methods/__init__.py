"""Estimators and their kernels, by family."""
