"""Classifiers that also learn from rows without a class, which are marked -1."""
