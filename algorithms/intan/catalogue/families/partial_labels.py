"""Classifiers that also learn from rows without a class."""

from dataclasses import replace

from intan.catalogue.common import STOLP_ROWS
from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Integer, Number
from intan.data import MetaFeatures
from intan.messages import N_


def _if_many_are_unlabelled(meta: MetaFeatures) -> str | None:
    return N_("Also learns from the rows without a class.") if meta.unlabelled >= meta.rows / 10 else None


ENTRIES = (
    Entry(
        key="fris_tdr",
        task="classification",
        name=N_("FRiS-TDR"),
        estimator="intan.methods.partial_labels.tdr:FRiSTDR",
        idea=N_("Chooses stolps that agree with the known classes and sit inside clumps of all the rows."),
        wins=N_("Very few labelled rows, and classes that form clumps."),
        loses=N_("When the clumps are not the classes, rows without a class mislead it."),
        origin="reconstructed",
        citation="Borisova and Zagoruiko (2014); the weights and the stopping rule are IntAn's",
        parameters=(
            Number(
                name="min_gain",
                title=N_("Least gain"),
                help=N_("Another stolp must raise the mean rival similarity by this much."),
                default=0.02,
                low=0,
                high=1,
            ),
            Integer(
                name="max_stolps",
                title=N_("Most stolps"),
                help=N_("Every class gets at least one, whatever this says."),
                default=30,
                low=2,
                high=500,
            ),
            replace(STOLP_ROWS, default=3000, high=10_000),
        ),
        search_space={"min_gain": (0.005, 0.02, 0.05)},
        capabilities=frozenset({"unlabelled"}),
        advice=_if_many_are_unlabelled,
        cost=Growth(0.013, 0.034, rows=1.0, columns=0.1, classes=0.2),
    ),
    Entry(
        key="label_spreading",
        task="classification",
        name=N_("Label spreading"),
        estimator="intan.methods.partial_labels.spreading:LabelSpreading",
        idea=N_("Lets the known classes flow from each row to its nearest neighbours."),
        wins=N_("Few labelled rows, and classes that form long or curved shapes that do not touch."),
        loses=N_("Classes that touch, and many useless features."),
        origin="published",
        citation="Zhou, Bousquet, Lal, Weston and Schölkopf (2004)",
        parameters=(
            Integer(
                name="n_neighbors",
                title=N_("Neighbours"),
                help=N_("How many of the nearest rows each row is linked to."),
                default=10,
                low=2,
                high=200,
            ),
            Number(
                name="alpha",
                title=N_("Trust in neighbours"),
                help=N_("Higher lets the neighbours overrule a row's own class."),
                default=0.8,
                low=0.01,
                high=0.99,
            ),
        ),
        search_space={"n_neighbors": (5, 10, 20)},
        max_rows=100_000,
        capabilities=frozenset({"unlabelled", "probabilities"}),
        advice=_if_many_are_unlabelled,
        cost=Growth(0.029, 0.033, rows=1.7, columns=0.0, classes=0.7),
    ),
)
