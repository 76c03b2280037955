from algorithms.messages import phrase

SHARE_GONE = phrase("share_gone", "This link has been revoked, or its experiment has been deleted.")
NOT_YOUR_COMMENT = phrase("not_your_comment", "Only its author or the project's owner may delete a comment.")
NOTHING_CHOSEN = phrase("nothing_chosen", "Tick some experiments in the history to see them side by side.")
TOO_MANY_CHOSEN = phrase("too_many_chosen", "Those hold {runs} runs; at most {limit} are shown side by side.")
NO_SHARED_SPLITS = phrase(
    "no_shared_splits",
    "Nothing can be tested: that needs different methods from several experiments with the same table, "
    "splits and measure.",
)
