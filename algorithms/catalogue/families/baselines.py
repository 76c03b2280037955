"""Standard classifiers from scikit-learn."""

from algorithms.catalogue.common import CLASS_WEIGHT
from algorithms.catalogue.entry import Entry
from algorithms.catalogue.parameters import Integer, Number
from algorithms.messages import N_

PENALTY = Number(
    name="C",
    title=N_("Fit against simplicity (C)"),
    help=N_("Larger follows the training rows more closely; smaller keeps the weights small."),
    default=1.0,
    low=1e-6,
    high=1e6,
)
PENALTIES = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)

ENTRIES = (
    Entry(
        key="majority",
        task="classification",
        name=N_("Majority class"),
        estimator="sklearn.dummy:DummyClassifier",
        idea=N_("Ignores the features and always answers with the commonest class."),
        wins=N_("Never: it shows what score means no signal."),
        loses=N_("Whenever the features say anything about the class."),
        origin="published",
        citation="scikit-learn: Pedregosa et al. (2011)",
        scaling="none",
        capabilities=frozenset({"baseline", "probabilities"}),
    ),
    Entry(
        key="knn",
        task="classification",
        name=N_("Nearest neighbours"),
        estimator="sklearn.neighbors:KNeighborsClassifier",
        idea=N_("The nearest training objects vote."),
        wins=N_("A few features that all matter, and classes of any shape."),
        loses=N_("Many useless features drown the distances."),
        origin="published",
        citation="Cover and Hart (1967)",
        parameters=(
            Integer(
                name="n_neighbors",
                title=N_("Neighbours"),
                help=N_("How many of the nearest objects vote."),
                default=5,
                low=1,
                high=1000,
            ),
        ),
        search_space={"n_neighbors": (1, 3, 5, 9, 15)},
        capabilities=frozenset({"probabilities"}),
        advice=lambda shape: None if shape.wide else N_("Assumes nothing about the shape of the classes."),
    ),
    Entry(
        key="logistic",
        task="classification",
        name=N_("Logistic regression"),
        estimator="sklearn.linear_model:LogisticRegression",
        idea=N_("Turns a weighted sum of the features into the chance of each class."),
        wins=N_("Each feature pushes steadily towards one class."),
        loses=N_("Classes made of several separate clumps, or features that matter only together."),
        origin="published",
        citation="Cox (1958)",
        parameters=(PENALTY, CLASS_WEIGHT),
        fixed={"max_iter": 1000},
        search_space={"C": PENALTIES},
        capabilities=frozenset({"probabilities"}),
        advice=lambda shape: N_("The simple yardstick that a cleverer method should beat."),
    ),
    Entry(
        key="linear_svm",
        task="classification",
        name=N_("Linear SVM"),
        estimator="sklearn.svm:SVC",
        idea=N_("Draws the flat border that leaves the widest margin between the classes."),
        wins=N_("More features than objects, with the signal spread over many of them."),
        loses=N_("Curved borders, and tables with tens of thousands of rows."),
        origin="published",
        citation="Cortes and Vapnik (1995)",
        parameters=(PENALTY, CLASS_WEIGHT),
        fixed={"kernel": "linear"},
        search_space={"C": PENALTIES},
        max_rows=50_000,
        advice=lambda shape: N_("Strong when features outnumber objects.") if shape.wide else None,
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
            Integer(
                name="n_estimators",
                title=N_("Trees"),
                help=N_("More trees are steadier and slower."),
                default=100,
                low=1,
                high=5000,
            ),
            CLASS_WEIGHT,
        ),
        scaling="none",
        capabilities=frozenset({"probabilities"}),
        advice=lambda shape: N_("Finds thresholds and interactions without tuning."),
    ),
)
