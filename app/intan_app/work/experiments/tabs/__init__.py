"""The tabs of the Experiment page."""
