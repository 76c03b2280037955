"""A few sentences on several clusterings of one table. No test applies, so none is called a winner."""

from collections.abc import Sequence
from itertools import combinations

from intan.evaluation.results import Result
from intan.messages import Message, counted, phrase
from intan.tasks.clustering.findings import Agreement

EQUAL_ARI = 0.01
POOR_ARI = 0.2
NEARLY_THE_SAME = 0.9

NO_GROUPS = phrase(
    "clustering_no_groups",
    "No groups stand apart in this table: the gap test finds no clear gap between the rows, "
    "so the clusters may be slices of one cloud.",
)
NO_GAP_BETWEEN_CLASSES = phrase(
    "clustering_no_gap_between_classes",
    "Yet no groups stand apart: the gap test finds no clear gap between the rows, so the clusters touch.",
)
CLOSEST = counted(
    "clustering_closest",
    "{method} comes closest to the known classes, with {count} cluster and an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
    "{method} comes closest to the known classes, with {count} clusters and an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
)
MATCHES = counted(
    "clustering_matches",
    "{method} makes {count} cluster and matches the known classes with an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
    "{method} makes {count} clusters and matches the known classes with an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
)
EQUALLY_CLOSE = phrase(
    "clustering_equally_close",
    "{methods} come about equally close to the known classes, with an ARI of up to {ari} "
    "(1 is a perfect match, 0 is chance).",
)
RUNNER_UP = phrase("clustering_runner_up", "Next is {method}, with {ari}.")
CLASSES_MISSED = phrase(
    "clustering_classes_missed",
    "The clusters have little to do with the known classes: the best ARI is {ari} "
    "(1 is a perfect match, 0 is chance).",
)
FINDS = counted("clustering_finds", "{method} makes {count} cluster.", "{method} makes {count} clusters.")
ALL_AGREE = counted(
    "clustering_all_agree",
    "All the methods make nearly the same {count} cluster.",
    "All the methods make nearly the same {count} clusters.",
)
SOME_AGREE = counted(
    "clustering_some_agree",
    "{methods} make nearly the same {count} cluster; the rest divide the rows otherwise.",
    "{methods} make nearly the same {count} clusters; the rest divide the rows otherwise.",
)
DISAGREE = phrase(
    "clustering_disagree",
    "The methods divide the rows in different ways: the ARI between any two is at most {ari}.",
)
NOTHING_DIVIDED = phrase(
    "clustering_nothing_divided", "No method divides the rows into two or more clusters."
)
GAPS_FOUND = phrase("clustering_gaps_found", "By the gap test, the table holds separate groups.")
NO_WINNER = phrase(
    "clustering_no_winner",
    "Without known classes no method is named the best, because internal indices favour round clusters.",
)


def against_classes(results: Sequence[Result], clear_gap: bool | None) -> list[Message]:
    """``results`` are ``ranked``. ``clear_gap`` is None when the table is too small for the test."""
    leader, best = results[0], ari_of(results[0])
    if best < POOR_ARI:
        missed = CLASSES_MISSED(ari=best)
        return [NO_GROUPS(), missed] if clear_gap is False else [missed]
    close = [result.candidate.title for result in results if best - ari_of(result) < EQUAL_ARI]
    if len(close) > 1:
        sentences = [EQUALLY_CLOSE(methods=close, ari=best)]
    else:
        opening = CLOSEST if len(results) > 1 else MATCHES
        sentences = [opening(method=leader.candidate.title, count=_clusters(leader), ari=best)]
    if len(results) > len(close):
        following = results[len(close)]
        sentences.append(RUNNER_UP(method=following.candidate.title, ari=ari_of(following)))
    if clear_gap is False:
        sentences.append(NO_GAP_BETWEEN_CLASSES())
    return sentences


def without_classes(results: Sequence[Result], agreement: Agreement, clear_gap: bool | None) -> list[Message]:
    """``results`` are in the order of ``agreement``."""
    if clear_gap is False:
        return [NO_GROUPS()]
    sentences = [_on_agreement(results, agreement)]
    if clear_gap:
        sentences.append(GAPS_FOUND())
    if len(results) > 1:
        sentences.append(NO_WINNER())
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
        return NOTHING_DIVIDED()
    count = _clusters(results[circle[0]])
    if len(divided) == 1:
        return FINDS(method=results[divided[0]].candidate.title, count=count)
    if len(circle) == len(results):
        return ALL_AGREE(count=count)
    if len(circle) > 1:
        return SOME_AGREE(methods=[results[member].candidate.title for member in circle], count=count)
    return DISAGREE(ari=max(agreement.ari[a][b] or 0.0 for a, b in combinations(divided, 2)))
