"""How an experiment was done, in words fit for the methods section of a paper."""

from collections.abc import Iterator

from intan.evaluation.plan import Plan
from intan.i18n import _, ngettext, say
from intan.tasks.classification.findings import Validation
from intan.tasks.imputation.findings import ROUNDS, Hiding
from intan.tasks.imputation.measures import MEASURES
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments import classification
from intan_app.work.experiments.context import Context


def methods_paragraph(contexts: list[Context]) -> str:
    """It states how the rows were really split, which may be more modest than the plan."""
    first = contexts[0]
    runs = [run for run in first.comparison.runs if not run.is_baseline]
    cited = [f"{say(run.candidate.title)} [{run.candidate.entry.citation}]" for run in runs]
    sentences = [_("These methods were compared: {methods}.", methods="; ".join(cited))]
    sentences += dict.fromkeys(" ".join(_data(context)) for context in contexts)
    describe = {"classification": _classification, "clustering": _clustering, "imputation": _imputation}
    sentences += describe[first.experiment.task]([context for context in contexts if context.finished])
    versions = next(run.provenance["versions"] for run in first.experiment.runs if run.provenance)
    software = [f"{name} {version}" for name, version in versions.items()]
    sentences.append(
        _(
            "The computation used {software}, with seed {seed:d}.",
            software=software,
            seed=first.experiment.plan.seed,
        )
    )
    return " ".join(sentences)


def _data(context: Context) -> Iterator[str]:
    dataset = context.comparison.dataset
    shape = profile_of(dataset).shape
    size = {"name": dataset.name, "rows": shape.rows, "features": shape.features}
    if shape.class_sizes:
        classes = [f"{name} ({count})" for name, count in shape.class_sizes.items()]
        yield _(
            "The table {name:q} (objects: {rows}, features: {features}) has the classes {classes}.",
            classes=classes,
            **size,
        )
    else:
        yield _("The table {name:q} (objects: {rows}, features: {features}) has no known classes.", **size)
    if shape.groups:
        yield ngettext(
            "Its rows belong to {count} group, by the column {name:q}.",
            "Its rows belong to {count} groups, by the column {name:q}.",
            shape.groups,
            name=profile_of(dataset).group,
        )


def _classification(contexts: list[Context]) -> Iterator[str]:
    plan = contexts[0].experiment.plan
    tables_by_validation: dict[str, list[str]] = {}
    for context in contexts:
        validation = _validation(plan, classification.findings_of(context).validation)
        tables_by_validation.setdefault(validation, []).append(context.comparison.dataset.name)
    for validation, tables in tables_by_validation.items():
        yield (
            validation
            if len(tables) == len(contexts)
            else _("{name}: {value}", name=tables, value=validation)
        )
    yield _(
        "Every method met the same splits. Gap filling, encoding, scaling, feature selection and any tuning"
        " were fitted on the training rows only."
    )
    yield _(
        "The primary measure was {measure}; the baseline always answered with the commonest class.",
        measure=classification.ranking_measure(contexts[0]).name,
    )
    if plan.protocol in ("kfold", "halves"):
        yield _(
            "95% intervals and pairwise tests use the corrected resampled t-test (Nadeau and Bengio, 2003) "
            "with Holm's adjustment at the 5% level. "
            "Two methods count as equivalent if their difference is within ±{margin} with a posterior "
            "probability of at least 95% (Benavoli et al., 2017).",
            margin=plan.equivalence,
        )
    else:
        yield _("Scores were computed from the pooled predictions, without significance tests.")
    if len(contexts) > 1:
        yield _(
            "Across tables, methods were ranked and, where the number of tables allowed, compared by the "
            "Friedman test and pairwise Wilcoxon signed-rank tests with Holm's adjustment."
        )


def _validation(plan: Plan, actual: Validation) -> str:
    counts = {"folds": actual.folds, "repeats": actual.repeats}
    sentence = {
        "kfold": _(
            "Performance was estimated by stratified cross-validation (folds: {folds}, repeats: {repeats}).",
            **counts,
        ),
        "halves": _("Performance was estimated on random stratified halves (repeats: {repeats}).", **counts),
        "leave_one_out": _("Performance was estimated by leaving out one object at a time."),
        "leave_one_group_out": _("Performance was estimated by leaving out one group at a time."),
        "test_table": _(
            "Performance was measured on a separate test table (objects: {rows}).", rows=actual.tested_rows
        ),
    }[plan.protocol]
    grouped = _("Rows of one group, and exact copies, were never divided between training and testing.")
    return sentence if actual.groups is None else f"{sentence} {grouped}"


def _clustering(contexts: list[Context]) -> Iterator[str]:
    yield _("No method saw any class labels, and labels were not used to choose any setting.")
    if any(profile_of(context.comparison.dataset).classes for context in contexts):
        yield _(
            "Partitions were compared with the known classes by the adjusted Rand index, with each noise "
            "point as its own cluster."
        )
    yield _(
        "Internal indices and stability on subsamples are descriptive and were not used to rank the methods."
    )


def _imputation(contexts: list[Context]) -> Iterator[str]:
    hidings = [hiding for context in contexts if (hiding := context.finding("hiding", Hiding))]
    yield _(
        "Known numeric cells (in all: {cells}) were dealt at random into {rounds} parts. Each part in turn "
        "was hidden from every method and restored from the remaining features; no class labels were used.",
        cells=sum(hiding.cells for hiding in hidings),
        rounds=ROUNDS,
    )
    yield _(
        "The primary measure was the {measure}, in standard deviations of each column.",
        measure=MEASURES[contexts[0].experiment.plan.measure or "rmse"].name,
    )
    yield _(
        "95% intervals and paired t-tests take rows as the independent units, with Holm's adjustment at the "
        "5% level. Methods were tested against each other and against one typical value for each column."
    )
    yield _("Gaps in categorical features were filled with the commonest category and were not scored.")
