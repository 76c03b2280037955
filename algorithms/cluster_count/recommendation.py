"""One answer from the gap test, the votes and the nulls."""

from collections import Counter
from collections.abc import Sequence

from algorithms.cluster_count import phrases
from algorithms.cluster_count.report import NullEvidence, Vote
from algorithms.cluster_count.structure import Gaps
from algorithms.messages import Message


def recommend(
    gaps: Gaps | None, votes: Sequence[Vote], nulls: Sequence[NullEvidence]
) -> tuple[int, list[Message]]:
    """The gaps decide whether there are groups, and how many unless most indices agree on another number."""
    tally = Counter(vote.choice for vote in votes if vote.choice not in (None, 1))
    favourite = min((k for k in tally if k), key=lambda k: (-tally[k], k), default=1)
    total = len(votes)
    if favourite == 1 and gaps is None:
        return 1, [phrases.NO_GROUPS()]
    if gaps is None:
        support = phrases.VOTES_ALONE(count=tally[favourite], total=total)
        return favourite, [phrases.LIKELY_GROUPS(count=favourite), support]
    if not gaps.clear:
        lumpy = favourite > 1 and all(null.rejected for null in nulls)
        remark = phrases.MAY_OVERLAP(count=favourite) if lumpy else phrases.INDICES_ALWAYS_ANSWER()
        return 1, [phrases.NO_GROUPS(), remark]
    if favourite == gaps.n_clusters:
        support = phrases.VOTES_AND_GAPS(count=tally[favourite], total=total)
        return favourite, [phrases.GROUPS(count=favourite), support]
    if tally[favourite] > total / 2:
        support = phrases.VOTES_OVER_GAPS(count=tally[favourite], total=total, other=gaps.n_clusters)
        return favourite, [phrases.LIKELY_GROUPS(count=favourite), support]
    return gaps.n_clusters, [phrases.LIKELY_GROUPS(count=gaps.n_clusters), phrases.GAPS_OVER_VOTES()]
