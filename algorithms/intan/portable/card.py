"""The one page that goes with a model: what to give it, and how far to believe it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from intan.evaluation.plan import Decision
from intan.evaluation.results import Score, library_versions
from intan.i18n import _, say
from intan.notation import number
from intan.portable.kinds import CARD_POLICY
from intan.results.context import Context
from intan.results.markup import new_environment
from intan.results.report import styles
from intan.tables.schema import Column

MOST_COLUMNS = 30
MOST_LEVELS = 6


@dataclass(frozen=True)
class Card:
    title: str
    origin: str
    rule: str
    doubts: list[str]
    scores: list[tuple[str, str]]
    about_scores: str
    columns: list[tuple[str, str]]
    about_columns: str
    files: dict[str, str]  # Whether each kind holds training rows.

    @classmethod
    def of(
        cls, context: Context, run_id: int, rows: int, decision: Decision, rule: str, files: dict[str, str]
    ) -> Self:
        summary, target = context.run(run_id).summary, context.profile.target
        assert summary is not None
        features = [column for column in context.table.columns if column.role == "feature"]
        cut = _("The first {shown} of {total} columns.", shown=MOST_COLUMNS, total=len(features))
        method = context.label(run_id)
        return cls(
            title=_("{method}, for {target:q}", method=method, target=target)
            if context.task.supervised
            else method,
            origin=_(
                "Fitted on the table {table:q} (rows: {rows}) by IntAn {version}. Compared on {date}.",
                table=context.comparison.dataset.name,
                rows=rows,
                version=library_versions()["intan"],
                date=str(context.experiment.created_at.date()),
            ),
            rule=rule,
            doubts=_doubts(context),
            scores=[
                (_(measure.title), _with_interval(score))
                for key, measure in context.task.measures.items()
                if (score := summary.scores.get(key)) and score.mean is not None
            ],
            about_scores=" ".join(_about_scores(context, decision)),
            columns=[(each.name, values_of(each)) for each in features[:MOST_COLUMNS]],
            about_columns=cut if features[MOST_COLUMNS:] else "",
            files=files,
        )

    def sections(self) -> list[tuple[str, list[tuple[str, ...]]]]:
        """Lines of one text, or of a name and its value, under their headings."""
        found: dict[str, list[tuple[str, ...]]] = {
            self.title: [(self.origin,), (self.rule,)],
            _("Doubts"): [(each,) for each in self.doubts or [_("The experiment raised none.")]],
            _("Scores"): [(self.about_scores,), *self.scores],
            _("Columns and their values in training"): [(self.about_columns,), *self.columns],
            _("Before you share it"): [*self.files.items()],
        }
        return [(heading, [line for line in lines if any(line)]) for heading, lines in found.items()]

    def text(self) -> str:
        return "\n\n".join("\n".join([head, *map(": ".join, lines)]) for head, lines in self.sections())

    def html(self) -> str:
        template = new_environment().get_template("models/card.html")
        return template.render(card=self, policy=CARD_POLICY, styles=styles())


def values_of(column: Column) -> str:
    """Its categories, or its range with the unit."""
    notation = column.notation or {}
    if column.levels:
        values = ", ".join([*column.levels[:MOST_LEVELS], *["…"] * (len(column.levels) > MOST_LEVELS)])
    else:
        values = "" if column.low is None else _("{low} to {high}", low=column.low, high=column.high)
    unit, blank = _("seconds") if "seconds" in notation else notation.get("unit", ""), notation.get("blank")
    values = f"{values} {unit}".strip()
    return _("{values}; empty means {blank}", values=values, blank=blank) if blank else values


def _with_interval(score: Score) -> str:
    mean, low, high = (number(each, 3) for each in (score.mean, score.low, score.high))
    return mean if score.low is None else f"{mean} ({low} … {high})"


def _doubts(context: Context) -> list[str]:
    conclusion = context.comparison.conclusion
    if conclusion is None:
        return [_("The experiment has no verdict yet.")]
    doubts = [say(doubt.text) for doubt in conclusion.verdict.doubts]
    if conclusion.verdict.kind == "no_signal":
        doubts.append(
            _("No method in this experiment was shown to beat guessing, so these answers may be worthless.")
        )
    return doubts


def _about_scores(context: Context, decision: Decision) -> Iterator[str]:
    if context.task.supervised:
        yield _("On rows held out from fitting, with 95% intervals.")
    conclusion = context.comparison.conclusion
    if conclusion and conclusion.chance is not None:
        yield _(
            "By {measure}, guessing scores {chance}.", measure=context.measure.name, chance=conclusion.chance
        )
    if decision != context.experiment.plan.decision:
        yield _(
            "This model has another decision rule than the one that was scored, so the measures that count "
            "right answers do not describe it."
        )
