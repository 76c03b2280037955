"""The answer in a sentence or two."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result, Verdict
from intan.messages import Message, counted, phrase
from intan.tasks.classification.comparison import ENOUGH_SPLITS, needs_more_splits
from intan.tasks.classification.findings import Pairwise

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
TOO_FEW_SPLITS = phrase(
    "verdict_too_few_splits",
    "That is well beyond guessing, but the splits ({splits}) are too few to rule out luck. "
    "Compare again with the repeats set to {repeats} or more.",
)
NO_MORE_SPLITS = phrase(
    "verdict_no_more_splits",
    "That is well beyond guessing, but the splits ({splits}) are too few to rule out luck, and this table "
    "cannot be dealt in more ways. Collect more objects or groups.",
)
BEATS_GUESSING = phrase(
    "verdict_beats_guessing",
    "{leader} is clearly better than guessing, with {measure} {score} (95% interval {low} to {high}).",
)
BEATS_ALL = phrase(
    "verdict_beats_all",
    "It beats every other method tried: the next best, {second}, is {gap} behind "
    "(95% interval {low} to {high}).",
)
CANNOT_TELL = phrase(
    "verdict_cannot_tell", "No method scored higher, but these data cannot tell it apart from {others:or}."
)
EQUIVALENT = counted(
    "verdict_equivalent",
    "{others} is as good in practice, differing by less than {negligible}.",
    "{others} are as good in practice, differing by less than {negligible}.",
)
NOT_BEATING_GUESSING = counted(
    "verdict_not_beating_guessing",
    "Yet {others} has not been shown to beat guessing.",
    "Yet {others} have not been shown to beat guessing.",
)
OTHERS_BEAT_GUESSING = counted(
    "verdict_others_beat_guessing",
    "Its scores vary too much to rule out luck, but {others} is clearly better than guessing.",
    "Its scores vary too much to rule out luck, but {others} are clearly better than guessing.",
)


def verdict(
    resampling: Resampling, ranked: Sequence[Result], baseline: Result | None, pairwise: Pairwise | None
) -> Verdict:
    """``ranked`` holds the methods, best first, without the baseline."""
    if not ranked:
        return Verdict("descriptive", [NOTHING_FINISHED()])
    leader, titles = ranked[0], {result.run_id: result.candidate.title for result in ranked}
    score = leader.outcome.summary.scores[resampling.measure.key]
    facts: dict[str, Any] = {
        "leader": titles[leader.run_id],
        "measure": resampling.measure.name,
        "score": score.mean,
    }
    if pairwise is None:
        return Verdict("descriptive", [SCORED_HIGHEST_POOLED(**facts), NO_TEST_APPLIES()])
    facts |= {"low": score.low, "high": score.high}
    if baseline is None:
        return Verdict("descriptive", [SCORED_HIGHEST(**facts), NO_BASELINE()])

    with_signal = [pair.first for pair in pairwise.against_baseline if pair.judgement == "better"]
    if not with_signal and needs_more_splits(resampling, ranked, baseline):
        return Verdict("descriptive", [SCORED_HIGHEST(**facts), _too_few_splits(resampling)])
    if not with_signal:
        return Verdict("no_signal", [NO_SIGNAL(**facts)])
    if leader.run_id not in with_signal:
        steadier = OTHERS_BEAT_GUESSING(others=[titles[run] for run in with_signal], count=len(with_signal))
        return Verdict("tie", [SCORED_HIGHEST(**facts), steadier])

    sentences = [BEATS_GUESSING(**facts)]
    rivals = [pair for pair in pairwise.pairs if pair.first == leader.run_id]
    if close := [titles[pair.second] for pair in rivals if pair.judgement == "cannot_tell"]:
        sentences.append(CANNOT_TELL(others=close))
    if equal := [titles[pair.second] for pair in rivals if pair.judgement == "equivalent"]:
        sentences.append(EQUIVALENT(others=equal, count=len(equal), negligible=resampling.plan.equivalence))
    named = [pair.second for pair in rivals if pair.judgement in ("cannot_tell", "equivalent")]
    if unproven := [titles[run] for run in named if run not in with_signal]:
        sentences.append(NOT_BEATING_GUESSING(others=unproven, count=len(unproven)))
    if named:
        return Verdict("tie", sentences)
    if rivals:
        gap = rivals[0].difference
        sentences.append(BEATS_ALL(second=titles[rivals[0].second], gap=gap.mean, low=gap.low, high=gap.high))
    return Verdict("winner", sentences)


def _too_few_splits(resampling: Resampling) -> Message:
    if len(resampling.fold) < resampling.plan.repeats:
        return NO_MORE_SPLITS(splits=resampling.fits)
    return TOO_FEW_SPLITS(splits=resampling.fits, repeats=ceil(ENOUGH_SPLITS / resampling.folds))
