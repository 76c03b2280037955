"""Criteria for a set of features, and searches for the best set."""
