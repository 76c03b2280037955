"""A few sentences on several clusterings of one table. No test applies, so none is called a winner."""

from collections.abc import Sequence
from itertools import combinations

from algorithms.evaluation.clustering import phrases
from algorithms.evaluation.clustering.findings import Agreement
from algorithms.evaluation.results import Result
from algorithms.messages import Message

EQUAL_ARI = 0.01
POOR_ARI = 0.2
NEARLY_THE_SAME = 0.9


def against_classes(results: Sequence[Result], clear_gap: bool | None) -> list[Message]:
    """``results`` are ``ranked``. ``clear_gap`` is None when the table is too small for the test."""
    leader, best = results[0], ari_of(results[0])
    if best < POOR_ARI:
        missed = phrases.CLASSES_MISSED(ari=best)
        return [phrases.NO_GROUPS(), missed] if clear_gap is False else [missed]
    close = [result.candidate.title for result in results if best - ari_of(result) < EQUAL_ARI]
    if len(close) > 1:
        sentences = [phrases.EQUALLY_CLOSE(methods=close, ari=best)]
    else:
        opening = phrases.CLOSEST if len(results) > 1 else phrases.MATCHES
        sentences = [opening(method=leader.candidate.title, count=_clusters(leader), ari=best)]
    if len(results) > len(close):
        following = results[len(close)]
        sentences.append(phrases.RUNNER_UP(method=following.candidate.title, ari=ari_of(following)))
    if clear_gap is False:
        sentences.append(phrases.NO_GAP_BETWEEN_CLASSES())
    return sentences


def without_classes(results: Sequence[Result], agreement: Agreement, clear_gap: bool | None) -> list[Message]:
    """``results`` are in the order of ``agreement``."""
    if clear_gap is False:
        return [phrases.NO_GROUPS()]
    sentences = [_on_agreement(results, agreement)]
    if clear_gap:
        sentences.append(phrases.GAPS_FOUND())
    if len(results) > 1:
        sentences.append(phrases.NO_WINNER())
    return sentences


def classes_known(results: Sequence[Result]) -> bool:
    score = results[0].outcome.summary.scores.get("ari")
    return score is not None and score.mean is not None


def ranked(results: Sequence[Result]) -> list[Result]:
    """By ARI, best first. Without known classes nothing may rank them, and they stay as they are."""
    return sorted(results, key=ari_of, reverse=True) if classes_known(results) else list(results)


def ari_of(result: Result) -> float:
    return result.outcome.summary.scores["ari"].mean or 0.0


def _clusters(result: Result) -> int:
    return int(result.outcome.summary.model_size or 0)


def agreeing(results: Sequence[Result], agreement: Agreement) -> list[int]:
    """The positions of the most results that make nearly the same clusters."""

    def circle_of(first: int) -> list[int]:
        circle = [first]
        for other in _divided(results):
            alike = _clusters(results[other]) == _clusters(results[first]) and other != first
            if alike and all((agreement.ari[member][other] or 0) >= NEARLY_THE_SAME for member in circle):
                circle.append(other)
        return circle

    return max(map(circle_of, _divided(results)), key=len, default=[])


def _divided(results: Sequence[Result]) -> list[int]:
    return [position for position, result in enumerate(results) if _clusters(result) > 1]


def _on_agreement(results: Sequence[Result], agreement: Agreement) -> Message:
    divided, circle = _divided(results), agreeing(results, agreement)
    if not divided:
        return phrases.NOTHING_DIVIDED()
    count = _clusters(results[circle[0]])
    if len(divided) == 1:
        return phrases.FINDS(method=results[divided[0]].candidate.title, count=count)
    if len(circle) == len(results):
        return phrases.ALL_AGREE(count=count)
    if len(circle) > 1:
        return phrases.SOME_AGREE(methods=[results[member].candidate.title for member in circle], count=count)
    return phrases.DISAGREE(ari=max(agreement.ari[a][b] or 0.0 for a, b in combinations(divided, 2)))
