"""Parameters that several methods share."""

from intan.catalogue.parameters import Choice, Integer
from intan.messages import N_


def n_clusters(*, can_find: bool) -> Integer:
    return Integer(
        name="n_clusters",
        title=N_("Number of clusters"),
        symbol="k",
        help=N_("Leave empty to have it chosen from the data."),
        default=None if can_find else 3,  # For the bare estimator; an experiment chooses from the data.
        optional=True,
        low=2,
        high=1000,
    )


CLASS_WEIGHT = Choice(
    name="class_weight",
    title=N_("Class weighting"),
    help=N_("Balanced makes every class count the same, however few rows it has."),
    default=None,
    optional=True,
    choices={"balanced": N_("Balanced")},
)
