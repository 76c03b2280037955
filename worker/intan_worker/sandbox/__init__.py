"""Runs uploaded code, one confined process per fold. docs/own-algorithms.md says what it may do."""
