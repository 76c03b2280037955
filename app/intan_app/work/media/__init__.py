"""Recordings and pictures as the rows of a table."""
