"""The API reference, drawn from the OpenAPI document with no outside script."""
