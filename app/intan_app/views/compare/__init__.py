"""Setting up a comparison: the Compare page, and `intan compare`."""
