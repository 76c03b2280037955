"""Filling gaps as a kind of experiment."""
