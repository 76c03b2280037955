"""The gap filler that every pipeline has unless another is chosen."""

from intan.catalogue.entry import Entry
from intan.messages import N_

ENTRIES = (
    Entry(
        key="median",
        task="imputation",
        name=N_("Column median"),
        estimator="intan.methods.preparation.median:MedianFiller",
        idea=N_("Fills a gap with the middle value of its column, or with the commonest category."),
        wins=N_("Few gaps, or columns that say little about each other."),
        loses=N_("Related columns, from which a gap could have been worked out."),
        origin="published",
        citation="Little and Rubin (1987)",
        scaling="none",
        capabilities=frozenset({"baseline"}),
        advice=lambda meta: N_("The simple yardstick that a cleverer method should beat."),
    ),
)
