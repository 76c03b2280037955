"""A table's rows as points on a plane."""
