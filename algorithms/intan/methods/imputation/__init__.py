"""Methods that fill gaps from the rest of the table."""
