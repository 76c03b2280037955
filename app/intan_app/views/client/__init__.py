"""What the Python client needs to rebuild an experiment on its user's machine."""
