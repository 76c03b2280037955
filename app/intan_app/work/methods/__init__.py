"""The catalogue, as the API and the pages show it."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"], pages=["pages"], slots=["nav"])
