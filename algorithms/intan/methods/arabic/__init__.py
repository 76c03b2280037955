"""Reading a page of printed Arabic whose font is known."""
