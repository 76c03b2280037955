"""A project's own algorithms, and results that were computed elsewhere."""
