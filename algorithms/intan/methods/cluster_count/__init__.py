"""“How many groups?”: indices, searches and tests for structure, and one recommendation from them all."""
