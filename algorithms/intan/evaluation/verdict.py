"""The answer in two sentences, whatever the measure: which method to use, and why."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from scipy.special import ndtri

from intan.evaluation.pairwise import ENOUGH_SPLITS, Standings
from intan.evaluation.results import Measure, Result, Verdict
from intan.messages import Message, counted, phrase
from intan.statistics.corrected import SIGNIFICANT, SURE, Estimate

POWER = 0.8  # The chance that the rows which a verdict asks for would show the difference.
MOST_GROWTH = 100  # Beyond so many times the rows, a lead over guessing is not worth pursuing.

NOTHING_FINISHED = phrase("verdict_nothing", "No method has finished, so there is nothing to compare.")
SCORED_HIGHEST = phrase(
    "verdict_scored_highest", "{leader} scored best, with {measure} {score} (95% interval {low} to {high})."
)
SCORED_HIGHEST_POOLED = phrase("verdict_scored_pooled", "{leader} scored best, with {measure} {score}.")
NO_TEST_APPLIES = phrase(
    "verdict_no_test",
    "This way of validating gives each method one score, so it cannot show whether a difference is real.",
)
NO_BASELINE = phrase(
    "verdict_no_baseline",
    "The baseline has no result, so it is not known whether that is better than guessing.",
)
NO_SIGNAL = phrase(
    "verdict_no_signal",
    "No method did convincingly better than guessing. The best score, {measure} {score} "
    "(95% interval {low} to {high}) by {leader}, may be luck.",
)
ROWS_FOR_SIGNAL = phrase("verdict_rows_for_signal", "If it is not, about {rows} would show that.")
TOO_FEW_SPLITS = phrase(
    "verdict_too_few_splits",
    "That is well beyond guessing, but the splits ({splits}) are too few to rule out luck. "
    "Compare again with the repeats set to {repeats} or more.",
)
NO_MORE_SPLITS = phrase(
    "verdict_no_more_splits",
    "That is well beyond guessing, but the splits ({splits}) are too few to rule out luck, and this table "
    "cannot be split in more ways. Collect more objects or groups.",
)
BEATS_GUESSING = phrase(
    "verdict_beats_guessing",
    "{leader} is clearly better than guessing, with {measure} {score} (95% interval {low} to {high}).",
)
BEATS_GUESSING_OTHERWISE = phrase(
    "verdict_beats_guessing_otherwise",
    "{leader} is clearly better than guessing in {signal} ({signal_score}), though not in {measure}, "
    "which is {score} (95% interval {low} to {high}).",
)
ALONE = phrase("verdict_alone", "No other method was compared with it.")
WINS = phrase(
    "verdict_wins",
    "Use it: it beats every other method, and the next best, {second}, is {gap} behind "
    "(95% interval {low} to {high}).",
)
LEADS = phrase(
    "verdict_leads",
    "Use it, as it scored best, but these data cannot tell it apart from {others}: "
    "a difference of {gap} takes about {rows} to show.",
)
LEADS_UNSURE = phrase(
    "verdict_leads_unsure", "Use it, as it scored best, but these data cannot tell it apart from {others}."
)
LEADS_EQUALS = phrase(
    "verdict_leads_equals",
    "Use it, as it scored best; {second} is as good in practice, differing by less than {negligible}.",
)
SIMPLER = phrase(
    "verdict_simpler",
    "Use it: it is simpler than the leader, {leader}, and practically as good, costing at most {cost}.",
)
SIMPLER_UNSURE = phrase(
    "verdict_simpler_unsure",
    "Use it: it is simpler than the leader, {leader}, and scored practically the same; the choice may cost "
    "up to {cost}, and a difference of {gap} takes about {rows} to show.",
)
STEADIER = phrase(
    "verdict_steadier",
    "Use it: {leader} scored higher but has not been shown to beat guessing, and the choice may cost up to "
    "{cost}.",
)
OR_OTHERS = counted(
    "verdict_or_others", "{first} or {count} other method", "{first} or {count} other methods"
)
QUOTED = phrase("verdict_one_rival", "{method}")
ROWS = counted("verdict_rows", "{count} row", "{count} rows")
TEST_ROWS = counted("verdict_test_rows", "{count} test row", "{count} test rows")
OF_FITTED_MODELS = {
    "test_table": phrase("verdict_on_test_table", "This judges these fitted models on this test table only."),
    "time": phrase("verdict_on_later_rows", "This judges these fitted models on later rows only."),
}
OF_LEFT_OUT = phrase("verdict_on_left_out", "This judges these fitted models, not the methods at large.")


def verdict(standings: Standings) -> Verdict:
    if not standings.methods:
        return Verdict("descriptive", [NOTHING_FINISHED()])
    words, leader = _Words(standings), standings.methods[0]
    facts = words.facts(leader)
    if standings.pairwise is None:
        return Verdict("descriptive", [SCORED_HIGHEST_POOLED(**facts), NO_TEST_APPLIES()])
    if standings.baseline is None:
        return Verdict("descriptive", [SCORED_HIGHEST(**facts), NO_BASELINE()])

    proven = {pair.first for pair in standings.pairwise.against_baseline if pair.judgement == "better"}
    if not proven and standings.needs_more_splits:
        return Verdict("descriptive", [SCORED_HIGHEST(**facts), words.too_few_splits()])
    if not proven:
        return Verdict("no_signal", [NO_SIGNAL(**facts), *words.rows_for_signal(leader)])

    running = standings.in_the_running
    if leader.run_id in proven:
        chosen = _simplest(standings, [each for each in running if each.run_id in proven])
        why = words.why_the_leader() if chosen is leader else words.why_simpler(chosen)
    else:
        chosen = next(each for each in standings.methods if each.run_id in proven)
        why = STEADIER(leader=leader.candidate.title, cost=words.cost(chosen))
        running = running if any(each is chosen for each in running) else [*running, chosen]
    sentences = [words.beats_guessing(chosen), why]
    if standings.resampling.pooled:
        sentences.append(OF_FITTED_MODELS.get(str(standings.resampling.plan.protocol), OF_LEFT_OUT)())
    return Verdict(
        "winner" if len(running) == 1 else "tie",
        sentences,
        recommended=chosen.run_id,
        in_the_running=[each.run_id for each in running],
    )


def one_or_others(titles: Sequence[Message]) -> Message:
    """A verdict is as short for many rivals as for two."""
    return OR_OTHERS(first=titles[0], count=len(titles) - 1) if titles[1:] else QUOTED(method=titles[0])


def _simplest(standings: Standings, running: Sequence[Result]) -> Result:
    """Going down from the leader, take each simpler method whose score is negligibly lower than its."""
    chosen = leader = running[0]
    for other in running[1:]:
        if standings.lead(leader, other).mean <= standings.negligible + 1e-12 and _simpler(other, chosen):
            chosen = other
    return chosen


def _simpler(one: Result, other: Result) -> bool:
    """A model that a person can read, or half the features, and no loss in the other respect."""
    if one.candidate.external or other.candidate.external:
        return False
    features, others = (each.outcome.summary.features_used or 1 for each in (one, other))
    readable = one.candidate.entry.simple - other.candidate.entry.simple
    return (readable > 0 and features < 2 * others) or (readable == 0 and 2 * features <= others)


class _Words:
    def __init__(self, standings: Standings) -> None:
        self.standings = standings
        self.resampling, self.leader = standings.resampling, standings.methods[0]

    def amount(self, value: Any, measure: Measure | None = None) -> float | None:
        """A measure in the target's units may be of any size, so it keeps three significant digits."""
        in_units = (measure or self.standings.measure).in_units
        return None if value is None else float(f"{value:.3g}") if in_units else round(float(value), 3)

    def facts(self, result: Result) -> dict[str, Any]:
        score = result.outcome.summary.scores[self.standings.measure.key]
        figures = {"score": score.mean, "low": score.low, "high": score.high}
        named = {"leader": result.candidate.title, "measure": self.standings.measure.name}
        return named | {name: self.amount(value) for name, value in figures.items()}

    def beats_guessing(self, result: Result) -> Message:
        """The test is by another measure, which the sentence names if the plan's own does not bear it out."""
        standings = self.standings
        assert standings.baseline is not None
        signal, lead = standings.guess(result).measure, standings.lead(result, standings.baseline)
        own, plain = (
            each.outcome.summary.scores[standings.measure.key] for each in (result, standings.baseline)
        )
        apart = own.low is None or not own.low <= (plain.mean or 0) <= (own.high or 0)
        if signal == standings.measure or (apart and lead.mean > 0 and lead.p < SIGNIFICANT):
            return BEATS_GUESSING(**self.facts(result))
        score = self.amount(result.outcome.summary.scores[signal.key].mean, signal)
        return BEATS_GUESSING_OTHERWISE(**self.facts(result), signal=signal.name, signal_score=score)

    def why_the_leader(self) -> Message:
        standings = self.standings
        if len(standings.methods) == 1:
            return ALONE()
        if standings.has_winner:
            second = standings.methods[1]
            lead = standings.lead(self.leader, second)
            mean, low, high = (self.amount(lead.mean + side * lead.margin) for side in (0, -1, 1))
            return WINS(second=second.candidate.title, gap=mean, low=low, high=high)
        rivals = standings.in_the_running[1:]
        if not (close := [each for each in rivals if not self.equivalent(each)]):
            return LEADS_EQUALS(
                second=rivals[0].candidate.title, negligible=self.amount(standings.negligible)
            )
        others = one_or_others([each.candidate.title for each in close])
        needed = self.to_tell_apart(close[0])
        return LEADS(others=others, **needed) if needed else LEADS_UNSURE(others=others)

    def why_simpler(self, chosen: Result) -> Message:
        facts = {"leader": self.leader.candidate.title, "cost": self.cost(chosen)}
        needed = None if self.equivalent(chosen) else self.to_tell_apart(chosen)
        return SIMPLER_UNSURE(**facts, **needed) if needed else SIMPLER(**facts)

    def equivalent(self, other: Result) -> bool:
        return bool(self.standings.lead(self.leader, other).chances(self.standings.negligible)[1] >= SURE)

    def cost(self, chosen: Result) -> float | None:
        """The upper end of the 95% interval of the leader's lead."""
        lead = self.standings.lead(self.leader, chosen)
        return self.amount(lead.mean + (lead.margin if lead.margin > 0 else 0))

    def to_tell_apart(self, other: Result) -> dict[str, Any] | None:
        """The difference seen, or the least that matters if that is more, and the rows that would show it."""
        lead = self.standings.lead(self.leader, other)
        size = max(float(lead.mean), self.standings.negligible)
        if not (self.amount(size) and lead.error > 0):
            return None
        return {"gap": self.amount(size), "rows": self.rows(_growth(lead, size, SIGNIFICANT))}

    def rows_for_signal(self, result: Result) -> list[Message]:
        lead = self.standings.over_guessing(result)
        if not lead.mean > 0:
            return []
        growth = _growth(lead, float(lead.mean), SIGNIFICANT / len(self.standings.methods))
        return [ROWS_FOR_SIGNAL(rows=self.rows(growth))] if growth <= MOST_GROWTH else []

    def rows(self, growth: float) -> Message:
        count = round(float(f"{growth * len(self.resampling.tested):.2g}"))
        return (TEST_ROWS if self.resampling.plan.protocol == "test_table" else ROWS)(count=count)

    def too_few_splits(self) -> Message:
        resampling = self.resampling
        if len(resampling.fold) < resampling.plan.repeats:
            return NO_MORE_SPLITS(splits=resampling.fits)
        return TOO_FEW_SPLITS(splits=resampling.fits, repeats=ceil(ENOUGH_SPLITS / resampling.folds))


def _growth(lead: Estimate, difference: float, level: float) -> float:
    """How many times the rows would show the difference, since a standard error falls as their square root.

    Never under a half more: with few splits or groups the normal law would promise too much.
    """
    return max(float(((ndtri(1 - level / 2) + ndtri(POWER)) * lead.error / difference) ** 2), 1.5)
