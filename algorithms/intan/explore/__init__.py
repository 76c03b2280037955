"""What is in a table, before any method is fitted: Table 1, and what goes with the target."""
