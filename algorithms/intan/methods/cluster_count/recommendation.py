"""One answer from the gap test, the votes and the nulls."""

from collections import Counter
from collections.abc import Sequence

from intan.messages import Message, counted, phrase
from intan.methods.cluster_count.report import NullEvidence, Vote
from intan.methods.cluster_count.structure import Gaps

NO_GROUPS = phrase("count_no_groups", "No groups: there is no clear gap between the rows of this table.")
INDICES_ALWAYS_ANSWER = phrase(
    "count_indices_always_answer",
    "Most indices name a number even for one cloud, so their votes mean little.",
)
MAY_OVERLAP = counted(
    "count_may_overlap",
    "Still, the table is lumpier than any of those made without groups, so it may hold groups that overlap; "
    "the commonest vote is {count} group.",
    "Still, the table is lumpier than any of those made without groups, so it may hold groups that overlap; "
    "the commonest vote is {count} groups.",
)
GROUPS = counted("count_groups", "The table holds {count} group.", "The table holds {count} groups.")
LIKELY_GROUPS = counted(
    "count_likely_groups",
    "The table most likely holds {count} group.",
    "The table most likely holds {count} groups.",
)
VOTES_AND_GAPS = counted(
    "count_votes_and_gaps",
    "The gaps between the rows show this number, and {count} index of {total} votes for it.",
    "The gaps between the rows show this number, and {count} indices of {total} vote for it.",
)
VOTES_OVER_GAPS = counted(
    "count_votes_over_gaps",
    "{count} index of {total} votes for this number, although the gaps between the rows suggest {other}.",
    "{count} indices of {total} vote for this number, although the gaps between the rows suggest {other}.",
)
VOTES_ALONE = counted(
    "count_votes_alone",
    "{count} index of {total} votes for this number. The table has too few distinct rows for the gap test.",
    "{count} indices of {total} vote for this number. The table has too few distinct rows for the gap test.",
)
GAPS_OVER_VOTES = phrase(
    "count_gaps_over_votes",
    "The gaps between the rows show this number. The indices have no majority for another, "
    "and they can be trusted only with round clusters.",
)


def recommend(
    gaps: Gaps | None, votes: Sequence[Vote], nulls: Sequence[NullEvidence]
) -> tuple[int, list[Message]]:
    """The gaps decide whether there are groups, and how many unless most indices agree on another number."""
    tally = Counter(vote.choice for vote in votes if vote.choice not in (None, 1))
    favourite = min((k for k in tally if k), key=lambda k: (-tally[k], k), default=1)
    total = len(votes)
    if favourite == 1 and gaps is None:
        return 1, [NO_GROUPS()]
    if gaps is None:
        support = VOTES_ALONE(count=tally[favourite], total=total)
        return favourite, [LIKELY_GROUPS(count=favourite), support]
    if not gaps.clear:
        lumpy = favourite > 1 and all(null.rejected for null in nulls)
        remark = MAY_OVERLAP(count=favourite) if lumpy else INDICES_ALWAYS_ANSWER()
        return 1, [NO_GROUPS(), remark]
    if favourite == gaps.n_clusters:
        support = VOTES_AND_GAPS(count=tally[favourite], total=total)
        return favourite, [GROUPS(count=favourite), support]
    if tally[favourite] > total / 2:
        support = VOTES_OVER_GAPS(count=tally[favourite], total=total, other=gaps.n_clusters)
        return favourite, [LIKELY_GROUPS(count=favourite), support]
    return gaps.n_clusters, [LIKELY_GROUPS(count=gaps.n_clusters), GAPS_OVER_VOTES()]
