"""Deleting that can be undone, for everything that a project holds."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__, api=["api"], pages=["pages"], slots=["dataset_actions", "experiment_removal", "project_more"]
)
