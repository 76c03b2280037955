"""Classifiers built on rival similarity."""

from algorithms.catalogue.entry import Entry
from algorithms.catalogue.parameters import Number
from algorithms.messages import N_

THRESHOLD = Number(
    name="threshold",
    title=N_("Similarity threshold"),
    help=N_("How similar an object must be to a stolp to count as protected. Higher keeps more stolps."),
    default=0.0,
    low=0,
    high=0.95,
)

ENTRIES = (
    Entry(
        key="fris_stolp",
        task="classification",
        name=N_("FRiS-Stolp"),
        estimator="algorithms.fris.stolp:FRiSStolp",
        idea=N_(
            "Keeps a few typical objects of each class, the stolps, and answers by the most similar one."
        ),
        wins=N_("Classes of any shape, when you want to see which objects stand for each class."),
        loses=N_("Wrong labels and many useless features each make it keep needless stolps."),
        origin="published",
        citation="Zagoruiko, Borisova, Dyubanov and Kutnenko (2008)",
        parameters=(THRESHOLD,),
        search_space={"threshold": (0.0, 0.1, 0.2, 0.3)},
        advice=lambda shape: None if shape.wide else N_("Explains each class by a few of your own objects."),
    ),
)
