"""The verdict over many tables."""

from algorithms.messages import counted, phrase

NO_SCORES = phrase("many_no_scores", "No table has a score for {measure}, so the methods cannot be ranked.")
RANKS_FIRST = counted(
    "many_ranks_first",
    "Over {count} table, {leader} ranks best by {measure}, with a mean rank of {rank}.",
    "Over {count} tables, {leader} ranks best by {measure}, with a mean rank of {rank}.",
)
TOO_FEW_TABLES = counted(
    "many_too_few_tables",
    "Showing that a difference between these methods is real takes at least {count} table.",
    "Showing that a difference between these methods is real takes at least {count} tables.",
)
NO_SIGNAL = counted(
    "many_no_signal",
    "Over {count} table, no method did convincingly better than guessing.",
    "Over {count} tables, no method did convincingly better than guessing.",
)
CANNOT_TELL = phrase("many_cannot_tell", "These tables cannot tell it apart from {others:or}.")
BEATS_ALL = phrase("many_beats_all", "It beats every other method more steadily than luck explains.")
BEATS_GUESSING = phrase("many_beats_guessing", "It beats guessing more steadily than luck explains.")
RANKED_LAST = counted(
    "many_ranked_last",
    "{count} run gave no score and ranks last on its table.",
    "{count} runs gave no score and rank last on their tables.",
)
