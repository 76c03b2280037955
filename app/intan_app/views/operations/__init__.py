"""Running a server: starting it, and knowing that it is well."""
