from intan.messages import phrase

ONLY_THE_MEDIAN = phrase("gaps_only_the_median", "There is no other method to compare the median with.")
