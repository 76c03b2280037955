"""What in a table's values would spoil an answer. ``findings.audit`` runs every check, once per table."""
