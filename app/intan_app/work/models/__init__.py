"""Runs put to use: fitted on all rows, they answer for new objects."""
