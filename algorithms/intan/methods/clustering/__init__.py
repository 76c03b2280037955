"""Classic clustering methods, and what all methods that keep centres share."""
