"""Scripts that run inside the sandbox, and so import nothing of IntAn."""
