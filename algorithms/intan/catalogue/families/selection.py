"""Ways to choose features before any classifier."""

from dataclasses import replace

from intan.catalogue.common import KEEP, MAX_FEATURES, MIN_FEATURES, NEIGHBOURS, SEARCH_ROWS
from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Integer
from intan.messages import N_

N_FEATURES = Integer(
    name="n_features",
    title=N_("Features to keep"),
    help=N_("Leave empty to keep half of them, and at most 50."),
    default=None,
    low=1,
    high=500_000,
)
CRITERION = Choice(
    name="criterion",
    title=N_("Criterion"),
    help=N_("How features are judged. Rival similarity suits classes of any shape."),
    default="fs",
    choices={
        "fs": N_("Mean rival similarity (Fs)"),
        "compactness": N_("FRiS-compactness"),
        "stolp_similarity": N_("Similarity to stolps"),
        "nearest_neighbour": N_("Leave-one-out nearest neighbour"),
        "fisher": N_("Fisher"),
        "relief": N_("RELIEF"),
        "silhouette": N_("Silhouette"),
    },
)
SINGLE_CRITERION = replace(
    CRITERION,
    choices={
        **CRITERION.choices,
        "interval": N_("Half-plane interval"),
        "density": N_("Half-plane density, which ranks as Fisher does"),
    },
)
SEARCH = (
    CRITERION,
    NEIGHBOURS,
    MIN_FEATURES,
    MAX_FEATURES,
    KEEP,
    Choice(
        name="screen",
        title=N_("Screening"),
        help=N_("Ranks the features one by one before the search. Fisher sees only shifts of the mean."),
        default="fs",
        choices={key: CRITERION.choices[key] for key in ("fs", "fisher")},
    ),
    Integer(
        name="n_screened",
        title=N_("Features searched"),
        help=N_("How many of the best single features enter the search."),
        default=100,
        low=1,
        high=500_000,
    ),
    SEARCH_ROWS,
)

ENTRIES = (
    Entry(
        key="anova",
        task="selection",
        name=N_("ANOVA filter"),
        estimator="intan.methods.selection.selectors:AnovaSelector",
        idea=N_("Keeps the features whose class means differ most, compared with the spread in a class."),
        wins=N_("Thousands of features, each a little higher or lower in one class."),
        loses=N_("Features that matter only together, and near copies of one feature."),
        origin="published",
        citation="Fisher (1925)",
        parameters=(N_FEATURES, KEEP),
        search_space={"n_features": (5, 20, 50, 200)},
        cost=Growth(0.01, 0.00074, rows=0.7, columns=0.4, classes=0.6),
    ),
    Entry(
        key="rank",
        task="selection",
        name=N_("Ranking by a criterion"),
        estimator="intan.methods.selection.selectors:RankSelector",
        idea=N_("Scores each feature alone, by the criterion you choose, and keeps the best."),
        wins=N_("Features that separate the classes without shifting their means."),
        loses=N_("Features that matter only together, and near copies of one feature."),
        origin="published",
        citation="Zagoruiko, Borisova, Dyubanov and Kutnenko (2008); Ignatyev et al. (2017)",
        parameters=(SINGLE_CRITERION, N_FEATURES, NEIGHBOURS, KEEP, SEARCH_ROWS),
        search_space={"n_features": (5, 20, 50, 200)},
        cost=Growth(0.01, 0.0041, rows=0.5, columns=0.3),
    ),
    Entry(
        key="addel",
        task="selection",
        name=N_("AdDel"),
        estimator="intan.methods.selection.selectors:AdDelSelector",
        idea=N_("Adds the three most helpful features, drops the least helpful one, and repeats."),
        wins=N_("A few features that complement each other, among many copies and much noise."),
        loses=N_("A signal spread thinly over many features."),
        origin="published",
        citation="Zagoruiko (1999)",
        parameters=SEARCH,
        search_space={"min_features": (2, 5, 10)},
        cost=Growth(0.01, 0.073, rows=0.7, columns=0.1, classes=0.4, most_rows=3_000),
    ),
    Entry(
        key="grad",
        task="selection",
        name=N_("GRAD"),
        estimator="intan.methods.selection.selectors:GradSelector",
        idea=N_("Searches as AdDel does, but may add a good pair or triple of features in one step."),
        wins=N_("Features that are useless alone and decisive together."),
        loses=N_("Such a pair is missed unless both rank among the best 30 alone."),
        origin="reconstructed",
        citation="Zagoruiko, Borisova, Dyubanov and Kutnenko (2008)",
        parameters=SEARCH,
        search_space={"min_features": (2, 5, 10)},
        cost=Growth(0.01, 0.24, rows=1.1, columns=0.1, most_rows=3_000),
    ),
)
