"""Projects, and who may see or change what is in them."""
