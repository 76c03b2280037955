"""Features of a picture of one character."""
