"""Methods that impute from the rest of the table."""
