"""An experiment to take away: a self-contained report, and its numbers as files."""
