"""What only clustering experiments have: their charts, further work on them, and the labelled table."""
