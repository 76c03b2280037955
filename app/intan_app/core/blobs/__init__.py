"""Large immutable bytes, kept in the database so that workers need no shared disk."""
