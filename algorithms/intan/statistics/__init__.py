"""Tests and estimates that say whether a difference between methods is real."""
