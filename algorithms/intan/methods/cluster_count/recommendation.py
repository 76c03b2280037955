"""One answer from the gap test, the votes and the nulls."""

from collections import Counter
from collections.abc import Sequence

from intan.messages import Message, counted, phrase
from intan.methods.cluster_count.groups import Groups
from intan.methods.cluster_count.report import NullEvidence, Vote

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
GAPS_AGAINST_VOTES = phrase(
    "count_gaps_against_votes",
    "The gaps between the rows show this number. The commonest vote is {other}, "
    "but the indices can be trusted only with round clusters.",
)


def recommend(
    groups: Groups | None, votes: Sequence[Vote], nulls: Sequence[NullEvidence]
) -> tuple[int, list[Message]]:
    """The gaps decide, as in every verdict. The votes and the nulls are told beside them."""
    tally = Counter(vote.choice for vote in votes if vote.choice not in (None, 1))
    favourite = min((k for k in tally if k), key=lambda k: (-tally[k], k), default=1)
    if groups is None or groups.count == 1:
        lumpy = favourite > 1 and all(null.rejected for null in nulls)
        return 1, [NO_GROUPS(), MAY_OVERLAP(count=favourite) if lumpy else INDICES_ALWAYS_ANSWER()]
    count, opening = groups.count, GROUPS if groups.sure else LIKELY_GROUPS
    if favourite == count:
        return count, [opening(count=count), VOTES_AND_GAPS(count=tally[count], total=len(votes))]
    return count, [opening(count=count), GAPS_AGAINST_VOTES(other=favourite)]
