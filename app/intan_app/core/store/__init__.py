"""The database: connections, column types and the schema's version."""
