"""Sentences that nothing says any more, but that stored verdicts and notices still hold by their code."""

from intan.messages import counted, phrase

phrase(
    "verdict_beats_all",
    "It beats every other method tried: the next best, {second}, is {gap} behind "
    "(95% interval {low} to {high}).",
)
phrase(
    "verdict_cannot_tell", "No method scored higher, but these data cannot tell it apart from {others:or}."
)
counted(
    "verdict_equivalent",
    "{others} is as good in practice, differing by less than {negligible}.",
    "{others} are as good in practice, differing by less than {negligible}.",
)
counted(
    "verdict_not_beating_guessing",
    "Yet {others} has not been shown to beat guessing.",
    "Yet {others} have not been shown to beat guessing.",
)
counted(
    "verdict_others_beat_guessing",
    "Its scores vary too much to rule out luck, but {others} is clearly better than guessing.",
    "Its scores vary too much to rule out luck, but {others} are clearly better than guessing.",
)
phrase(
    "clustering_no_groups",
    "No groups stand apart in this table: the gap test finds no clear gap between the rows, "
    "so the clusters may be slices of one cloud.",
)
phrase(
    "clustering_no_gap_between_classes",
    "Yet no groups stand apart: the gap test finds no clear gap between the rows, so the clusters touch.",
)
phrase("clustering_gaps_found", "By the gap test, the table holds separate groups.")
phrase(
    "clustering_no_winner",
    "Without known classes no method is named the best, because internal indices favour round clusters.",
)
phrase(
    "clustering_disagree",
    "The methods divide the rows in different ways: the ARI between any two is at most {ari}.",
)
counted("clustering_finds", "{method} makes {count} cluster.", "{method} makes {count} clusters.")
counted(
    "count_votes_over_gaps",
    "{count} index of {total} votes for this number, although the gaps between the rows suggest {other}.",
    "{count} indices of {total} vote for this number, although the gaps between the rows suggest {other}.",
)
counted(
    "count_votes_alone",
    "{count} index of {total} votes for this number. The table has too few distinct rows for the gap test.",
    "{count} indices of {total} vote for this number. The table has too few distinct rows for the gap test.",
)
phrase(
    "count_gaps_over_votes",
    "The gaps between the rows show this number. The indices have no majority for another, "
    "and they can be trusted only with round clusters.",
)
