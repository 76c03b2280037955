"""Results that were computed elsewhere, joining an experiment as one more method."""
