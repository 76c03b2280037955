"""Regressors. One that has a twin among the classifiers has its key and its name."""

from dataclasses import replace
from functools import partial
from typing import Any

from intan.catalogue.entry import Entry
from intan.catalogue.families import baselines, blend, decision_trees
from intan.catalogue.growth import Growth, both
from intan.catalogue.parameters import Integer, Number, Switch
from intan.messages import N_

HERE = "intan.methods.regression"
CLASSIFIERS = {each.key: each for family in (baselines, blend, decision_trees) for each in family.ENTRIES}
LOG_TARGET = Switch(
    name="log_target",
    title=N_("Fit the target in logarithms"),
    help=N_("For a skewed target with no negative values. It is still scored in its own units."),
    default=False,
)
TREES_COST = Growth(0.12, 0.45, rows=1.2, columns=0.9, most_columns=60)

_regressor = partial(Entry, task="regression", shares_key=True, origin="published")


def _twin(key: str, estimator: str, *kept: str, **changes: Any) -> Entry:
    """The classifier's entry, with the parameters that are ``kept``."""
    classifier = CLASSIFIERS[key]
    shared: dict[str, Any] = {
        "parameters": (*map(classifier.parameter, kept), LOG_TARGET),
        "capabilities": classifier.capabilities & {"splits"},
        "advice": Entry.advice,
    }
    estimator = f"{HERE}.{estimator}"
    return replace(classifier, task="regression", shares_key=True, estimator=estimator, **shared | changes)


ENTRIES = (
    _twin(
        "auto",
        "auto:AutoRegressor",
        idea=N_("Blends trees, kernels and straight lines by how well they predict unseen rows together."),
        wins=N_("You want the smallest errors, and do not know which method suits."),
        parameters=(),
        advice=CLASSIFIERS["auto"].advice,
        cost=both(Growth(0.15, 1.2, columns=0.2, most_rows=2000), Growth(0.05, 0.2, columns=0.7)),
    ),
    _regressor(
        key="mean",
        name=N_("Mean value"),
        estimator="sklearn.dummy:DummyRegressor",
        idea=N_("Ignores the features and always answers with the mean of the training rows."),
        wins=N_("Never: it shows what score means no signal."),
        loses=N_("Whenever the features say anything about the target."),
        citation="scikit-learn: Pedregosa et al. (2011)",
        scaling="none",
        capabilities=frozenset({"baseline"}),
        cost=CLASSIFIERS["majority"].cost,
    ),
    _regressor(
        key="linear",
        name=N_("Linear regression"),
        estimator=f"{HERE}.linear:LinearRegressor",
        idea=N_("The weighted sum of the features with the least squared error."),
        wins=N_("Many more rows than features, each of which moves the target steadily."),
        loses=N_("Curves, outliers, and features that repeat one another."),
        citation="Legendre (1805); Gauss (1809)",
        parameters=(LOG_TARGET,),
        simple=True,
        cost=Growth(0.003, 0.001),
    ),
    _regressor(
        key="ridge",
        name=N_("Ridge regression"),
        estimator=f"{HERE}.linear:RidgeRegressor",
        idea=N_("Linear regression that keeps its weights small. It chooses its penalty on held-out rows."),
        wins=N_("Each feature moves the target steadily, however many there are."),
        loses=N_("Curves, or features that matter only together."),
        citation="Hoerl and Kennard (1970)",
        parameters=(
            Number(
                name="alpha",
                title=N_("Penalty"),
                help=N_("Larger keeps the weights smaller. Empty chooses it on held-out rows."),
                default=None,
                low=1e-6,
                high=1e9,
            ),
            LOG_TARGET,
        ),
        simple=True,
        capabilities=frozenset({"splits"}),
        advice=CLASSIFIERS["logistic"].advice,
        cost=Growth(0.008, 0.002),
    ),
    _twin(
        "lasso",
        "linear:ElasticNetRegressor",
        "penalty",
        idea=N_("Linear regression that drops useless features. It chooses its penalty on held-out rows."),
        loses=N_("Curves, or features that matter only together."),
        advice=CLASSIFIERS["lasso"].advice,
    ),
    _twin(
        "elastic_net",
        "linear:ElasticNetRegressor",
        "l1_ratio",
        "penalty",
        loses=N_("Curves, or features that matter only together."),
    ),
    _regressor(
        key="huber",
        name=N_("Robust line"),
        estimator=f"{HERE}.linear:RobustRegressor",
        idea=N_("Linear regression in which a few large misses cannot pull the line away."),
        wins=N_("A straight relation with some wrong or extreme values of the target."),
        loses=N_("Curves, or features that matter only together."),
        citation="Huber (1964)",
        parameters=(
            Number(
                name="epsilon",
                title=N_("Outliers begin at"),
                help=N_("In typical misses. Smaller heeds outliers less."),
                default=1.35,
                low=1,
                high=100,
            ),
            LOG_TARGET,
        ),
        search_space={"epsilon": (1.1, 1.35, 2.0, 4.0)},
        simple=True,
        max_features=5000,
        cost=Growth(0.01, 0.02),
    ),
    _regressor(
        key="pls",
        name=N_("Partial least squares"),
        estimator=f"{HERE}.linear:PLSRegressor",
        idea=N_("Condenses the features into a few components that follow the target, and answers by those."),
        wins=N_("Spectra and metabolites: many correlated features and few rows."),
        loses=N_("Curves, or features that matter only together."),
        citation="Wold, Sjöström and Eriksson (2001)",
        parameters=(*CLASSIFIERS["pls_da"].parameters, LOG_TARGET),
        simple=True,
        capabilities=frozenset({"splits"}),
        advice=lambda meta: N_("Strong when features outnumber objects.") if meta.wide else None,
        cost=Growth(0.04, 0.01),
    ),
    _twin(
        "knn",
        "adapted:NeighboursRegressor",
        "n_neighbors",
        "weights",
        idea=N_("Answers with the mean of the nearest training objects."),
        wins=N_("A few features that all matter, and a relation of any shape."),
    ),
    _regressor(
        key="fris_regressor",
        name=N_("FRiS regressor"),
        estimator=f"{HERE}.fris:FRiSRegressor",
        idea=N_("Weighs the nearest objects by rival similarity, and names those behind each answer."),
        wins=N_("You want each answer backed by similar objects that you know."),
        loses=N_("It cannot answer beyond the training values, and is seldom the most accurate."),
        origin="own",
        citation="IntAn, after Zagoruiko, Borisova, Dyubanov and Kutnenko (2008)",
        parameters=(
            Integer(
                name="n_neighbors",
                title=N_("Neighbours"),
                help=N_("Empty chooses from 2 to 40, on held-out rows."),
                default=None,
                low=1,
                high=500,
            ),
            LOG_TARGET,
        ),
        capabilities=frozenset({"splits"}),
        max_rows=200_000,
        advice=lambda meta: None if meta.wide else N_("Shows the objects behind each answer."),
        cost=Growth(0.04, 0.09, rows=1.3, columns=0.5),
    ),
    _twin(
        "rbf_svm",
        "adapted:SupportVectorRegressor",
        idea=N_("Fits a smooth curve, and ignores the misses that are small."),
        wins=N_("Smooth curves, with up to some thousands of rows."),
        citation="Drucker, Burges, Kaufman, Smola and Vapnik (1997)",
        parameters=(
            replace(baselines.PENALTY, default=3.0),
            CLASSIFIERS["rbf_svm"].parameter("width"),
            LOG_TARGET,
        ),
        cost=Growth(0.01, 0.08, rows=2.0, columns=0.6),
    ),
    _twin(
        "tree",
        "adapted:TreeRegressor",
        idea=N_("Asks about one feature at a time, and answers with the mean of the rows that are left."),
        loses=N_("Smooth slopes; and a few changed rows can grow a different tree."),
        parameters=(
            CLASSIFIERS["tree"].parameter("max_depth"),
            replace(decision_trees.LEAF_SIZE, default=5),
            LOG_TARGET,
        ),
    ),
    _twin(
        "random_forest",
        "adapted:ForestRegressor",
        "n_estimators",
        "min_samples_leaf",
        idea=N_("Averages many decision trees, each grown on a random part of the data."),
        loses=N_("Smooth slopes, and values beyond those of the training rows."),
        advice=CLASSIFIERS["random_forest"].advice,
        cost=TREES_COST,
    ),
    _twin(
        "extra_trees",
        "adapted:ForestRegressor",
        "n_estimators",
        "min_samples_leaf",
        idea=N_("A forest whose trees cut at random places, which makes its answers smoother."),
        wins=N_("Numeric features with curves and interactions, with no tuning."),
        loses=N_("Much noise, and values beyond those of the training rows."),
        fixed={"extra": True},
        cost=TREES_COST,
    ),
    _twin(
        "boosting",
        "auto:BoostingRegressor",
        "max_depth",
        "learning_rate",
        "max_iter",
        advice=CLASSIFIERS["boosting"].advice,
        cost=Growth(0.05, 0.1, most_rows=300_000),
    ),
)
