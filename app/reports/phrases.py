from algorithms.messages import phrase

NOT_SUMMED_UP = phrase("not_summed_up", "The experiment has no verdict yet, so there is nothing to report.")
NOTHING_TO_EXPORT = phrase("nothing_to_export", "This experiment has no such data to export.")
