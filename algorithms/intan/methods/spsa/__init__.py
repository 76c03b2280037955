"""Simultaneous perturbation: learning centres from noisy measurements of a loss."""
