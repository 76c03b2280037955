"""The API reference, drawn from the OpenAPI document with no outside script."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, pages=["pages"], slots=["nav"])
