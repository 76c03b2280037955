"""Streams: rows that keep arriving, clustered batch by batch."""
