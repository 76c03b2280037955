"""The project that a new server starts with."""
