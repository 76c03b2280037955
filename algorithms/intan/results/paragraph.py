"""The report's methods paragraph: what was really run, in words fit for a paper."""

from collections.abc import Iterator
from dataclasses import replace

from intan.evaluation import sweeps, titles
from intan.evaluation.plan import Candidate
from intan.i18n import _, ngettext, say
from intan.messages import N_
from intan.results import differences
from intan.results.context import Context
from intan.results.views import views_of

SAME_SPLITS = N_(
    "Every method met the same splits. Gap filling, encoding, scaling, feature selection and any tuning"
    " were fitted on the training rows only."
)
DRAWN = {
    "objects": N_("the tested objects"),
    "groups": N_("whole groups"),
    "stretches": N_("whole stretches of time"),
}


def methods_paragraph(contexts: list[Context]) -> str:
    """It states how the rows were really split, which may be more modest than the plan."""
    first = contexts[0]
    methods = [run for run in first.comparison.runs if not run.is_baseline]
    done = {run.position for context in contexts for run in context.finished}
    cited = [_cited(run.candidate) for run in methods if run.position in done]
    sentences = [_("These methods were compared: {methods}.", methods="; ".join(cited))] if cited else []
    if stopped := [say(run.candidate.title) for run in methods if run.position not in done]:
        sentences.append(_("These failed or were cancelled: {methods}.", methods="; ".join(stopped)))
    sentences += dict.fromkeys(" ".join(_data(context)) for context in contexts)
    sentences += views_of(first.task).paragraph([context for context in contexts if context.finished])
    versions = next(
        found["versions"]
        for each in contexts
        for run in each.comparison.runs
        if (found := run.load_provenance())
    )
    software = [f"{name} {version}" for name, version in versions.items()]
    sentences.append(
        _(
            "The computation used {software}, with seed {seed:d}.",
            software=software,
            seed=first.experiment.plan.seed,
        )
    )
    return " ".join(sentences)


def _cited(candidate: Candidate) -> str:
    """In full, whatever its label hides."""
    text = say(replace(candidate, label=None, namesake=0).title)
    if candidate.label or candidate.namesake:
        text = _("{label:q}, which is {method}", label=say(candidate.title), method=text)
    for name, values in sweeps.tried(candidate).items():
        parameter = titles.name(candidate.parameter(name))
        text = _("{method}, with {name} chosen from {values}", method=text, name=parameter, values=values)
    entries = [candidate.entry, *(step.entry for step in (candidate.selector, candidate.imputer) if step)]
    return f"{text} [{'; '.join(dict.fromkeys(each.citation for each in entries))}]"


def _data(context: Context) -> Iterator[str]:
    dataset = context.comparison.dataset
    meta = dataset.profile.shape
    size = {"name": dataset.name, "rows": meta.rows, "features": meta.features}
    if context.task.numeric:
        yield _(
            "The table {name:q} (objects: {rows}, features: {features}) has the numeric target {target:q}.",
            target=dataset.profile.target,
            **size,
        )
    elif meta.class_sizes:
        classes = [f"{name} ({count})" for name, count in meta.class_sizes.items()]
        yield _(
            "The table {name:q} (objects: {rows}, features: {features}) has the classes {classes}.",
            classes=classes,
            **size,
        )
    else:
        yield _("The table {name:q} (objects: {rows}, features: {features}) has no known classes.", **size)
    if meta.groups:
        yield ngettext(
            "Its rows belong to {count} group, by the column {name:q}.",
            "Its rows belong to {count} groups, by the column {name:q}.",
            meta.groups,
            name=dataset.profile.group,
        )
    if unused := [each.name for each in dataset.table.columns if each.role not in ("feature", "target")]:
        yield _("These columns were not used as features: {names:q}.", names=unused)
    if test := context.comparison.test_dataset:
        yield _("The test table was {name:q}.", name=test.name)


def how_tested(contexts: list[Context]) -> Iterator[str]:
    """The statistics of a task whose verdict is ``evaluation.verdict``'s."""
    plan = contexts[0].experiment.plan
    yield from dict.fromkeys(map(_intervals, contexts))
    if pairwise := next(filter(None, map(differences.stored, contexts)), None):
        signal = contexts[0].task.measures[pairwise["baseline_measure"]].name
        yield _("Methods were tested against guessing by {measure}, with Holm's adjustment.", measure=signal)
        if plan.as_released:
            yield _("A winner had to beat each rival at the 5% level, with Holm's adjustment over all pairs.")
        else:
            yield _("A winner had to beat each rival at the two-sided 5% level.")
        yield _(
            "Two methods count as equivalent if their difference is within ±{margin} with a posterior "
            "probability of at least 95% (Benavoli et al., 2017).",
            margin=pairwise.get("negligible") or plan.equivalence,
        )
    if len(contexts) > 1:
        yield _(
            "Across tables, methods were ranked and, where the number of tables allowed, compared by the "
            "Friedman test and pairwise Wilcoxon signed-rank tests with Holm's adjustment."
        )


def _intervals(context: Context) -> str:
    if not (pairwise := differences.stored(context)):
        return _("Scores were computed from the pooled predictions, without significance tests.")
    if drawn := pairwise.get("drawn"):
        return _(
            "95% intervals and paired tests come from a bootstrap of {units}, and judge the fitted models.",
            units=_(DRAWN[drawn]),
        )
    return _("95% intervals and tests use the corrected resampled t-test (Nadeau and Bengio, 2003).")
