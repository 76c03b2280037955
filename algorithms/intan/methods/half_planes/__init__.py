"""Half-plane regularities: criteria for one feature, the search for a pair, and the linear rule."""
