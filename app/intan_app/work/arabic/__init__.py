"""Pages of printed Arabic, read into text."""
