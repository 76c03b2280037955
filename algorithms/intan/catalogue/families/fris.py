"""Classifiers built on rival similarity."""

from dataclasses import replace

from intan.catalogue.common import (
    CLASS_WEIGHT,
    DISTANCE,
    MAX_FEATURES,
    MIN_FEATURES,
    NEIGHBOURS,
    SEARCH_ROWS,
    STOLP_ROWS,
)
from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth, both
from intan.catalogue.parameters import Choice, Integer, Number
from intan.messages import N_

THRESHOLD = Number(
    name="threshold",
    title=N_("Similarity threshold"),
    help=N_("How similar an object must be to a stolp to count as protected. Higher keeps more stolps."),
    default=0.0,
    low=0,
    high=0.95,
)
STOLP_SEARCH = (replace(MIN_FEATURES, default=1), MAX_FEATURES, SEARCH_ROWS)
FRIS_PAPER = "Zagoruiko, Borisova, Dyubanov and Kutnenko (2008)"
OUR_DESIGN = "IntAn, after Zagoruiko, Borisova, Dyubanov and Kutnenko (2008)"

ENTRIES = (
    Entry(
        key="fris_auto",
        task="classification",
        name=N_("FRiS-Auto"),
        estimator="intan.methods.fris.auto.classifier:FRiSAuto",
        idea=N_(
            "Blends two FRiS feature searches and three ridge regressions by how well each predicts"
            " rows that it has not seen."
        ),
        wins=N_(
            "When you do not know whether the signal is in a few features, in many, or in their interplay."
        ),
        loses=N_("Large tables ruled by sharp thresholds, where forests do better. It is harder to read."),
        origin="own",
        citation=OUR_DESIGN,
        parameters=(CLASS_WEIGHT, replace(SEARCH_ROWS, default=300)),
        standardises=True,
        capabilities=frozenset({"probabilities", "calibrated", "groups"}),
        advice=lambda meta: N_("Finds out for itself whether a few features matter or many."),
        cost=both(Growth(0.03, 1.4, rows=1.15, columns=0.25, most_rows=1000), Growth(0, 0.16, columns=0.15)),
    ),
    Entry(
        key="fris_stolp",
        task="classification",
        name=N_("FRiS-Stolp"),
        estimator="intan.methods.fris.stolp:FRiSStolp",
        idea=N_(
            "Keeps a few typical objects of each class, the stolps, and answers by the most similar one."
        ),
        wins=N_("Classes of any shape, when you want to see which objects stand for each class."),
        loses=N_("Wrong labels and many useless features each make it keep needless stolps."),
        origin="published",
        simple=True,
        citation=FRIS_PAPER,
        parameters=(THRESHOLD, *DISTANCE, STOLP_ROWS),
        search_space={"threshold": (0.0, 0.1, 0.2, 0.3)},
        cost=both(
            Growth(0.01, 0.018, rows=1.85, columns=0.75, most_rows=20_000), Growth(0, 0.03, columns=0.5)
        ),
        advice=lambda meta: (
            N_("Explains each class by a few of your own objects.")
            if meta.source == "pictures" or not meta.wide
            else None
        ),
    ),
    Entry(
        key="fris_censor",
        task="classification",
        name=N_("FRiS-Censor"),
        estimator="intan.methods.fris.censor:FRiSCensor",
        idea=N_("Sets aside objects that look like another class, then chooses stolps among the rest."),
        wins=N_("Overlapping classes and wrong labels, which it points out."),
        loses=N_("Small true clumps are taken for outliers, and useless features drown the distances."),
        origin="reconstructed",
        simple=True,
        citation="Zagoruiko et al. (2015); the edit rule is IntAn's",
        parameters=(
            Choice(
                name="rule",
                title=N_("Censoring rule"),
                help=N_("The peak rule keeps fewer stolps on clean data; editing is usually more accurate."),
                default="edit",
                choices={"edit": N_("Drop suspect objects"), "peak": N_("Stop at the peak of quality")},
            ),
            replace(NEIGHBOURS, default=5),
            THRESHOLD,
            *DISTANCE,
            STOLP_ROWS,
        ),
        search_space={"k": (3, 5, 9), "threshold": (0.0, 0.2)},
        cost=Growth(0.013, 0.018, rows=2.0, columns=0.9, classes=0.5, most_rows=20_000),
    ),
    Entry(
        key="stolp",
        task="classification",
        name=N_("Classic STOLP"),
        estimator="intan.methods.fris.classic_stolp:Stolp",
        idea=N_("Keeps the border objects needed to recognise every training object by its nearest one."),
        wins=N_("Cleanly separated classes, when you want to see where they meet."),
        loses=N_("Overlap and wrong labels: it keeps exactly the most misleading objects."),
        origin="reconstructed",
        simple=True,
        citation="Zagoruiko (1999)",
        parameters=(*DISTANCE, STOLP_ROWS),
        cost=Growth(0.013, 0.026, rows=1.9, columns=0.8, classes=1.1, most_rows=20_000),
    ),
    Entry(
        key="fris_agent",
        task="classification",
        name=N_("FRiS-Agent"),
        estimator="intan.methods.fris.subspaces:FRiSAgent",
        idea=N_("Searches for the features in which objects are most similar to their stolps."),
        wins=N_("When the answer must be a handful of features and a handful of objects."),
        loses=N_("On few rows it often settles for one feature that looks good by luck."),
        origin="reconstructed",
        citation="Borisova (2008)",
        parameters=STOLP_SEARCH,
        search_space={"min_features": (1, 5, 10)},
        cost=Growth(0.01, 0.44, rows=1.2, columns=0.5, most_rows=3_000),
    ),
    Entry(
        key="fris_grad",
        task="classification",
        name=N_("FRiS-GRAD"),
        estimator="intan.methods.fris.subspaces:FRiSGrad",
        idea=N_("Searches features, pairs and triples for the most compact classes, and answers by stolps."),
        wins=N_("Wide tables, when the answer must be a handful of features and a handful of objects."),
        loses=N_("A signal spread over many features: FRiS-Committee is then more accurate."),
        origin="reconstructed",
        simple=True,
        citation=FRIS_PAPER,
        parameters=STOLP_SEARCH,
        search_space={"min_features": (1, 5, 10)},
        scaling="rank",
        cost=Growth(0.01, 1.2, rows=1.2, columns=0.3, most_rows=3_000),
    ),
    Entry(
        key="fris_subspace",
        task="classification",
        name=N_("FRiS-Subspace"),
        estimator="intan.methods.fris.subspaces:FRiSSubspace",
        idea=N_("Finds one small set of features that parts the classes, and answers by neighbours in it."),
        wins=N_("Classes made of several clumps, or features that matter only together, amid noise."),
        loses=N_("Many weak features, of which it can use only a few."),
        origin="own",
        citation=OUR_DESIGN,
        parameters=(NEIGHBOURS, MIN_FEATURES, MAX_FEATURES, SEARCH_ROWS),
        search_space={"k": (3, 7), "min_features": (2, 10)},
        cost=Growth(0.01, 0.42, rows=1.0, columns=0.1, most_rows=3_000),
    ),
    Entry(
        key="fris_committee",
        task="classification",
        name=N_("FRiS-Committee"),
        estimator="intan.methods.fris.subspaces:FRiSCommittee",
        idea=N_("Several members each find a few features of their own, and their answers are averaged."),
        wins=N_("Gene tables: thousands of features, dozens of objects, and a short list to report."),
        loses=N_("Features that matter only together, or a signal spread over hundreds of them."),
        origin="own",
        citation=OUR_DESIGN,
        parameters=(
            Integer(
                name="n_members",
                title=N_("Members"),
                help=N_("Each takes features that no earlier member took."),
                default=5,
                low=1,
                high=100,
            ),
            replace(
                MAX_FEATURES,
                name="n_features",
                title=N_("Features per member"),
                help=N_("How many features each member chooses."),
                default=5,
            ),
            replace(NEIGHBOURS, default=7),
            SEARCH_ROWS,
        ),
        search_space={"n_members": (1, 5, 15), "k": (3, 7)},
        scaling="rank",
        advice=lambda meta: N_("Names a short list of features on a wide table.") if meta.wide else None,
        cost=Growth(0.017, 0.19, rows=1.3, columns=0.6, classes=0.3, most_rows=3_000),
    ),
)
