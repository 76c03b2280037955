"""The catalogue, as the API and the pages show it."""
