"""Explore: what is in a table. A job computes each view while the request for it waits."""
