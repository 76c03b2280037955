"""The answer in a sentence or two."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from algorithms.evaluation.classification import phrases
from algorithms.evaluation.classification.comparison import ENOUGH_SPLITS, needs_more_splits
from algorithms.evaluation.classification.design import Design
from algorithms.evaluation.classification.findings import Pairwise
from algorithms.evaluation.results import Result, Verdict
from algorithms.messages import Message


def verdict(
    design: Design, ranked: Sequence[Result], baseline: Result | None, pairwise: Pairwise | None
) -> Verdict:
    """``ranked`` holds the methods, best first, without the baseline."""
    if not ranked:
        return Verdict("descriptive", [phrases.NOTHING_FINISHED()])
    leader, titles = ranked[0], {result.run_id: result.candidate.title for result in ranked}
    score = leader.outcome.summary.scores[design.measure.key]
    facts: dict[str, Any] = {
        "leader": titles[leader.run_id],
        "measure": design.measure.name,
        "score": score.mean,
    }
    if pairwise is None:
        return Verdict("descriptive", [phrases.SCORED_HIGHEST_POOLED(**facts), phrases.NO_TEST_APPLIES()])
    facts |= {"low": score.low, "high": score.high}
    if baseline is None:
        return Verdict("descriptive", [phrases.SCORED_HIGHEST(**facts), phrases.NO_BASELINE()])

    with_signal = [pair.first for pair in pairwise.against_baseline if pair.judgement == "better"]
    if not with_signal and needs_more_splits(design, ranked, baseline):
        return Verdict("descriptive", [phrases.SCORED_HIGHEST(**facts), _too_few_splits(design)])
    if not with_signal:
        return Verdict("no_signal", [phrases.NO_SIGNAL(**facts)])
    if leader.run_id not in with_signal:
        steadier = phrases.OTHERS_BEAT_GUESSING(
            others=[titles[run] for run in with_signal], count=len(with_signal)
        )
        return Verdict("tie", [phrases.SCORED_HIGHEST(**facts), steadier])

    sentences = [phrases.BEATS_GUESSING(**facts)]
    rivals = [pair for pair in pairwise.pairs if pair.first == leader.run_id]
    if close := [titles[pair.second] for pair in rivals if pair.judgement == "cannot_tell"]:
        sentences.append(phrases.CANNOT_TELL(others=close))
    if equal := [titles[pair.second] for pair in rivals if pair.judgement == "equivalent"]:
        sentences.append(
            phrases.EQUIVALENT(others=equal, count=len(equal), negligible=design.plan.equivalence)
        )
    named = [pair.second for pair in rivals if pair.judgement in ("cannot_tell", "equivalent")]
    if unproven := [titles[run] for run in named if run not in with_signal]:
        sentences.append(phrases.NOT_BEATING_GUESSING(others=unproven, count=len(unproven)))
    if named:
        return Verdict("tie", sentences)
    if rivals:
        gap = rivals[0].difference
        sentences.append(
            phrases.BEATS_ALL(second=titles[rivals[0].second], gap=gap.mean, low=gap.low, high=gap.high)
        )
    return Verdict("winner", sentences)


def _too_few_splits(design: Design) -> Message:
    if len(design.fold) < design.plan.repeats:
        return phrases.NO_MORE_SPLITS(splits=design.fits)
    return phrases.TOO_FEW_SPLITS(splits=design.fits, repeats=ceil(ENOUGH_SPLITS / design.folds))
