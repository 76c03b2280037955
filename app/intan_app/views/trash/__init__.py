"""Deleting that can be undone, for everything that a project holds."""
