"""Finding experiments again."""
