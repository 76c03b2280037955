"""One module per kind of file. Each declares a ``FORMAT`` and is found by itself."""
