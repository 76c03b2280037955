"""Judging clusterings: against known classes, by their own geometry, and against one another."""
