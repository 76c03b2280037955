"""Comparisons of methods on tables: plan, splits, runs, verdict."""
