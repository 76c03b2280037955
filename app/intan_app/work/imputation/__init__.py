"""What only comparisons of gap fillers have: the filled cells, those that look wrong, and their export."""
