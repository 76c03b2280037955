"""Standard classifiers made of decision trees."""

from dataclasses import replace

from intan.catalogue.common import CLASS_WEIGHT
from intan.catalogue.entry import Entry
from intan.catalogue.growth import FOREST, Growth
from intan.catalogue.parameters import Integer, Number
from intan.messages import N_

LEAF_SIZE = Integer(
    name="min_samples_leaf",
    title=N_("Smallest leaf"),
    help=N_("The fewest training rows that an answer may rest on."),
    default=1,
    low=1,
    high=10_000,
)
TREES = Integer(
    name="n_estimators",
    title=N_("Trees"),
    help=N_("More trees are steadier and slower."),
    default=100,
    low=1,
    high=5000,
)

ENTRIES = (
    Entry(
        key="tree",
        task="classification",
        name=N_("Decision tree"),
        estimator="sklearn.tree:DecisionTreeClassifier",
        idea=N_("Asks about one feature at a time until the class is clear."),
        wins=N_("You need rules that a person can follow by hand."),
        loses=N_("A diagonal border; and a few changed rows can grow a different tree."),
        origin="published",
        simple=True,
        citation="Breiman, Friedman, Olshen and Stone (1984)",
        parameters=(
            Integer(
                name="max_depth",
                title=N_("Depth"),
                help=N_("The most questions asked about one object. Empty sets no limit."),
                default=8,
                optional=True,
                low=1,
                high=100,
            ),
            LEAF_SIZE,
            CLASS_WEIGHT,
        ),
        search_space={"max_depth": (2, 3, 5, 8, None), "min_samples_leaf": (1, 5)},
        scaling="none",
        capabilities=frozenset({"probabilities"}),
        cost=Growth(0.017, 0.0084, rows=1.2, columns=0.9, classes=0.5),
    ),
    Entry(
        key="random_forest",
        task="classification",
        name=N_("Random forest"),
        estimator="sklearn.ensemble:RandomForestClassifier",
        idea=N_("Many decision trees, each grown on a random part of the data, vote."),
        wins=N_("Mixed numbers and categories, thresholds and interactions, with no tuning."),
        loses=N_("A few useful features among thousands, or a border that runs diagonally."),
        origin="published",
        citation="Breiman (2001)",
        parameters=(
            TREES,
            LEAF_SIZE,
            CLASS_WEIGHT,
        ),
        search_space={"min_samples_leaf": (1, 3, 10)},
        scaling="none",
        capabilities=frozenset({"probabilities"}),
        advice=lambda meta: N_("Finds thresholds and interactions without tuning."),
        cost=FOREST,
    ),
    Entry(
        key="extra_trees",
        task="classification",
        name=N_("Extra trees"),
        estimator="sklearn.ensemble:ExtraTreesClassifier",
        idea=N_("A forest whose trees cut at random places, which makes its borders smoother."),
        wins=N_("Numeric features with curved borders and interactions, with no tuning."),
        loses=N_("Classes that overlap much, or a few useful features among thousands."),
        origin="published",
        citation="Geurts, Ernst and Wehenkel (2006)",
        parameters=(TREES, LEAF_SIZE, CLASS_WEIGHT),
        search_space={"min_samples_leaf": (1, 3, 10)},
        scaling="none",
        capabilities=frozenset({"probabilities"}),
        cost=FOREST,
    ),
    Entry(
        key="gradient_boosting",
        task="classification",
        name=N_("Gradient boosting"),
        estimator="sklearn.ensemble:HistGradientBoostingClassifier",
        idea=N_("Adds small decision trees one by one, each mending the mistakes of those before it."),
        wins=N_("Thousands of rows with thresholds and interactions."),
        loses=N_("A few dozen rows, or thousands of features."),
        origin="published",
        citation="Friedman (2001)",
        parameters=(
            Integer(
                name="max_iter",
                title=N_("Trees"),
                help=N_("More trees follow the training rows more closely."),
                default=100,
                low=1,
                high=5000,
            ),
            Number(
                name="learning_rate",
                title=N_("Learning rate"),
                help=N_("How much of each tree's correction is taken. Smaller needs more trees."),
                default=0.1,
                low=0.001,
                high=1,
            ),
            Integer(
                name="max_leaf_nodes",
                title=N_("Leaves per tree"),
                help=N_("More leaves let more features act together."),
                default=15,
                low=2,
                high=1000,
            ),
            replace(LEAF_SIZE, default=5),
            CLASS_WEIGHT,
        ),
        # Early stopping would hold rows out without regard to their groups.
        fixed={"early_stopping": False},
        search_space={"learning_rate": (0.03, 0.1, 0.3), "max_leaf_nodes": (4, 15, 63)},
        scaling="none",
        capabilities=frozenset({"probabilities"}),
        min_rows=20,
        max_features=2000,
        cost=Growth(0.15, 0.1, rows=0.6, classes=1.3),
    ),
)
