"""The classes that methods gave to the rows that had none, and their export."""
