"""Comparing classifiers by cross-validation."""
