"""Isolated spoken words: their cepstra, and their recognition by time warping."""
