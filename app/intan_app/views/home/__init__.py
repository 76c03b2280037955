"""The first page and a project's page, which gather what the other features hold."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, pages=["pages"])
