"""An experiment as one file, for another server."""
