"""Imputers. Every pipeline has the median unless another is chosen."""

from collections.abc import Callable
from dataclasses import replace

from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Integer
from intan.data import MetaFeatures
from intan.messages import N_, phrase

MANY_MISSING = 300_000  # Beyond this, a method that works cell by cell takes minutes.

# Imputing comes before selecting features, so selection would be no remedy.
TOO_WIDE_TO_FILL = phrase(
    "too_wide_to_fill",
    "{method} handles at most {limit} features; this table has {features}. Choose another gap filler.",
)

ROWS = Integer(
    name="n_rows",
    title=N_("Competent rows"),
    help=N_("How many of the most similar rows a gap is predicted from."),
    default=30,
    low=4,
    high=500,
)
COLUMNS = Integer(
    name="n_columns",
    title=N_("Competent columns"),
    help=N_("How many of the most related columns a gap is predicted from."),
    default=12,
    low=1,
    high=100,
)
DONORS = Integer(
    name="max_rows",
    title=N_("Rows to learn from"),
    help=N_("A larger table lends a sample of this many rows. All its gaps are still filled."),
    default=3000,
    low=20,
    high=20_000,
)
BY_RIVALRY = (
    Choice(
        name="variant",
        title=N_("Formula"),
        help=N_("One regression on all the chosen columns, or an average of straight lines as in ZET."),
        default="ridge",
        choices={"ridge": N_("Ridge regression"), "lines": N_("Straight lines")},
    ),
    replace(
        ROWS,
        help=N_("How many similar rows a gap is predicted from. Empty means 100, or 30 for straight lines."),
        default=None,
    ),
    COLUMNS,
    DONORS,
)


def _unless_many_missing(reason: str) -> Callable[[MetaFeatures], str | None]:
    return lambda meta: reason if meta.gaps <= MANY_MISSING else None


ENTRIES = (
    Entry(
        key="fris_zet",
        task="imputation",
        name=N_("FRiS-ZET"),
        estimator="intan.methods.imputation.zet:FRiSZET",
        idea=N_("Predicts each gap by a regression on the rows and columns that rival similarity picks."),
        wins=N_("Related columns, even where the relation differs from one part of the table to another."),
        loses=N_("Columns that say nothing about each other, and rows that are mostly gaps."),
        origin="own",
        citation="IntAn's design, after the ZET of Zagoruiko, Elkina and Timerkaev (1975)",
        parameters=BY_RIVALRY,
        scaling="none",
        advice=lambda meta: N_("Usually the most accurate, and gives each cell its own expected error."),
        cost=Growth(0.12, 1.5, rows=1.4, columns=1.2),
    ),
    Entry(
        key="zet",
        task="imputation",
        name=N_("ZET"),
        estimator="intan.methods.imputation.zet:ZET",
        idea=N_("Averages the hints that straight lines through similar rows and related columns give."),
        wins=N_("Small tables in which some rows or columns are nearly proportional."),
        loses=N_("A column that depends on several others at once."),
        origin="reconstructed",
        citation="Zagoruiko, Elkina and Timerkaev (1975); the formulas are IntAn's",
        parameters=(ROWS, COLUMNS, DONORS),
        scaling="none",
        advice=_unless_many_missing(N_("The classic method that FRiS-ZET grew from.")),
        cost=Growth(0.15, 1.2, rows=1.6, columns=1.4),
    ),
    Entry(
        key="zet_3d",
        task="imputation",
        name=N_("3D-ZET"),
        estimator="intan.methods.imputation.cube:ZET3D",
        idea=N_("Blends what other objects, other features and other times say about a gap."),
        wins=N_("Objects that were measured at the same several times."),
        loses=N_("Few times for each object, or times that objects do not share."),
        origin="own",
        citation="IntAn's design, after the ZET of Zagoruiko, Elkina and Timerkaev (1975)",
        parameters=BY_RIVALRY,
        scaling="none",
        capabilities=frozenset({"times"}),
        advice=_unless_many_missing(N_("The table follows objects through time.")),
        cost=Growth(0.018, 0.05, rows=1.0, columns=0.7),
    ),
    Entry(
        key="knn_impute",
        task="imputation",
        name=N_("Mean of neighbours"),
        estimator="intan.methods.imputation.peers:NeighbourFiller",
        idea=N_("Fills a gap with the mean of the nearest rows, as scikit-learn's KNNImputer does."),
        wins=N_("Many rows that form tight groups."),
        loses=N_("Many unrelated columns, which blur who is near."),
        origin="published",
        citation="Troyanskaya et al. (2001)",
        parameters=(
            Integer(
                name="n_neighbors",
                title=N_("Neighbours"),
                symbol="k",
                help=N_("How many of the nearest rows are averaged."),
                default=5,
                low=1,
                high=200,
            ),
            DONORS,
        ),
        scaling="none",
        advice=_unless_many_missing(N_("The usual choice, and it assumes no formula.")),
        cost=Growth(0.071, 0.46, rows=1.7, columns=1.1),
    ),
    Entry(
        key="iterative_impute",
        task="imputation",
        name=N_("Iterative regression"),
        estimator="intan.methods.imputation.peers:IterativeFiller",
        idea=N_("Regresses each column on the others in turn, as scikit-learn's IterativeImputer does."),
        wins=N_("Linear relations that hold across the whole table."),
        loses=N_("Curved relations, and tables with many columns, on which it is slow."),
        origin="published",
        citation="van Buuren and Groothuis-Oudshoorn (2011)",
        parameters=(
            Integer(
                name="max_iter",
                title=N_("Most rounds"),
                help=N_("It stops sooner if the filled values no longer change."),
                default=10,
                low=1,
                high=100,
            ),
            DONORS,
        ),
        scaling="none",
        max_features=200,
        too_wide=TOO_WIDE_TO_FILL,
        advice=lambda meta: N_("Strong where relations are linear.") if meta.features <= 50 else None,
        cost=Growth(0.5, 1.2, rows=0.5, columns=1.5),
    ),
    Entry(
        key="median",
        task="imputation",
        name=N_("Column median"),
        estimator="intan.methods.preparation.steps:MedianFiller",
        idea=N_("Fills a gap with the middle value of its column, or with the commonest category."),
        wins=N_("Few gaps, or columns that say little about each other."),
        loses=N_("Related columns, from which a gap could have been worked out."),
        origin="published",
        citation="Little and Rubin (1987)",
        scaling="none",
        capabilities=frozenset({"baseline"}),
        advice=lambda meta: N_("The simple yardstick that a cleverer method should beat."),
        cost=Growth(0.01, 0.011, rows=0.5, columns=0.7),
    ),
)
