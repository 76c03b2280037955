"""Recordings and pictures as the rows of a table."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"])
