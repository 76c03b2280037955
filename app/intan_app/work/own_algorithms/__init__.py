"""A project's own algorithms: their versions, and who may run them."""
