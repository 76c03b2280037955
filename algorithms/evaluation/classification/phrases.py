"""What splitting, fitting and scoring classifiers may have to say."""

from algorithms.messages import counted, phrase

FEWER_FOLDS = counted(
    "fewer_folds",
    "Class {name:q} has only {count} row, so {folds} folds are used in place of {asked}.",
    "Class {name:q} has only {count} rows, so {folds} folds are used in place of {asked}.",
)
FEWER_FOLDS_FOR_GROUPS = counted(
    "fewer_folds_for_groups",
    "Class {name:q} occurs in only {count} group, so {folds} folds are used in place of {asked}.",
    "Class {name:q} occurs in only {count} groups, so {folds} folds are used in place of {asked}.",
)
FEWER_FOLDS_FOR_MIX = phrase(
    "fewer_folds_for_mix",
    "The groups could not be dealt into {asked} folds that each hold every class, so {folds} folds are used.",
)
CLASS_IN_ONE_GROUP = phrase(
    "class_in_one_group",
    "Class {name:q} occurs in only one group, so it cannot be both learnt and tested. "
    "Merge it with another class, drop it, or choose another group column.",
)
CANNOT_DEAL = phrase(
    "cannot_deal_groups",
    "The groups cannot be dealt into folds that each hold every class. "
    "Leave one group out at a time instead, or merge the rare classes.",
)
FEWER_REPEATS = phrase(
    "fewer_repeats",
    "There are few ways to deal these rows, and equal splits count once. Repeats used: {repeats} of {asked}.",
)
COPIES_KEPT_TOGETHER = counted(
    "copies_kept_together",
    "{count} row is an exact copy of another. Copies are kept together, so none is tested on its twin.",
    "{count} rows are exact copies of others. Copies are kept together, so none is tested on its twin.",
)
TWINS_KEPT_TOGETHER = counted(
    "twins_kept_together",
    "The rows ({rows}) look like repeated measurements of {count} object, so nearly equal rows are kept "
    "together. If you know the objects, name a group column.",
    "The rows ({rows}) look like repeated measurements of {count} objects, so nearly equal rows are kept "
    "together. If you know the objects, name a group column.",
)
GROUPS_LEFT_OUT = phrase(
    "groups_left_out", "The rows come in groups, so a whole group is left out at a time, not one row."
)
NO_TEST_ROWS = phrase(
    "no_test_rows",
    "There are no test rows with a known class. Choose a test table that has the class column.",
)
NOT_IN_TRAINING = phrase(
    "class_not_in_training",
    "No training row has class {names:orq}, once those that recur in the test table are set aside. "
    "Use a test table with other objects of the same classes.",
)
SHARED_WITH_TEST = counted(
    "shared_with_test",
    "{count} training row is not used, because the test table holds its group or its exact copy.",
    "{count} training rows are not used, because the test table holds their groups or their exact copies.",
)
FOLD_FAILED = phrase("fold_failed", "Fitting failed on split {number} of {total}: {cause}")
NOT_FINITE = phrase("scores_not_finite", "{method} gave scores that are not finite numbers.")
NOT_TUNED = phrase(
    "not_tuned", "A class is too small to be split again for tuning, so the default settings were used."
)
SETTINGS_SKIPPED = phrase("tuning_skipped", "Tuning skipped the settings that could not be fitted: {cause}")
TUNING_CHOSE = counted(
    "tuning_chose",
    "Tuning most often chose {settings}, on {count} split of {total}.",
    "Tuning most often chose {settings}, on {count} splits of {total}.",
)
NO_PROBABILITIES = phrase("no_probabilities", "The method gives no probabilities.")
NO_SCORES = phrase("no_scores", "The method gives only a class, with no score to rank objects by.")
CLASS_NOT_TESTED = phrase("class_not_tested", "The test rows lack a class that this measure needs.")

NOTHING_FINISHED = phrase("verdict_nothing", "No method has finished, so there is nothing to compare.")
SCORED_HIGHEST = phrase(
    "verdict_scored_highest", "{leader} scored best, with {measure} {score} (95% interval {low} to {high})."
)
SCORED_HIGHEST_POOLED = phrase("verdict_scored_pooled", "{leader} scored best, with {measure} {score}.")
NO_TEST_APPLIES = phrase(
    "verdict_no_test",
    "This way of validating gives each method one score, so it cannot show whether a difference is real.",
)
NO_BASELINE = phrase(
    "verdict_no_baseline",
    "The baseline has no result, so it is not known whether that is better than guessing.",
)
NO_SIGNAL = phrase(
    "verdict_no_signal",
    "No method did convincingly better than guessing. The best score, {measure} {score} "
    "(95% interval {low} to {high}) by {leader}, may be luck.",
)
TOO_FEW_SPLITS = phrase(
    "verdict_too_few_splits",
    "That is well beyond guessing, but the splits ({splits}) are too few to rule out luck. "
    "Compare again with the repeats set to {repeats} or more.",
)
NO_MORE_SPLITS = phrase(
    "verdict_no_more_splits",
    "That is well beyond guessing, but the splits ({splits}) are too few to rule out luck, and this table "
    "cannot be dealt in more ways. Collect more objects or groups.",
)
BEATS_GUESSING = phrase(
    "verdict_beats_guessing",
    "{leader} is clearly better than guessing, with {measure} {score} (95% interval {low} to {high}).",
)
BEATS_ALL = phrase(
    "verdict_beats_all",
    "It beats every other method tried: the next best, {second}, is {gap} behind "
    "(95% interval {low} to {high}).",
)
CANNOT_TELL = phrase(
    "verdict_cannot_tell", "No method scored higher, but these data cannot tell it apart from {others:or}."
)
EQUIVALENT = counted(
    "verdict_equivalent",
    "{others} is as good in practice, differing by less than {negligible}.",
    "{others} are as good in practice, differing by less than {negligible}.",
)
NOT_BEATING_GUESSING = counted(
    "verdict_not_beating_guessing",
    "Yet {others} has not been shown to beat guessing.",
    "Yet {others} have not been shown to beat guessing.",
)
OTHERS_BEAT_GUESSING = counted(
    "verdict_others_beat_guessing",
    "Its scores vary too much to rule out luck, but {others} is clearly better than guessing.",
    "Its scores vary too much to rule out luck, but {others} are clearly better than guessing.",
)
