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
