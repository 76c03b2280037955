"""Clustering of the Novosibirsk school, which calls clusters taxa."""
