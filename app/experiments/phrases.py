from algorithms.messages import counted, phrase

TOO_MANY_RUNS = phrase(
    "too_many_runs", "That would make {runs} runs; an experiment may have {limit} (INTAN_MAX_RUNS)."
)
SEVERAL_PROJECTS = phrase("several_projects", "All the tables of an experiment must be in one project.")
ALREADY_COMPARED = phrase("already_compared", "The experiment already has this method with these settings.")
EVERY_RUN_FAILED = phrase("every_run_failed", "No method could be run. {method}: {cause}")
IN_TABLE = phrase("in_table", "Table {name:q}: {cause}")
ONE_TEST_TABLE_EACH = phrase("one_test_table_each", "Choose one test table for each table to train on.")
TEST_TABLE_UNUSED = phrase(
    "test_table_unused",
    "A test table goes only with classification and with no other way of validating. Remove it.",
)
TESTED_ON_ITSELF = phrase(
    "tested_on_itself", "A table cannot be its own test table. Choose another, or use k-fold validation."
)
TEST_LACKS_COLUMNS = counted(
    "test_lacks_columns",
    "The test table lacks the column {names:q}. Add it there, or leave it out of the training table.",
    "The test table lacks the columns {names:q}. Add them there, or leave them out of the training table.",
)
TEST_LACKS_RECORDINGS = phrase(
    "test_lacks_recordings", "The training table is made from recordings, so the test table must be too."
)
TEST_COLUMN_NOT_NUMBERS = phrase(
    "test_column_not_numbers",
    "Column {name:q} holds numbers in the training table but not in the test table. Make it numeric there.",
)
TEST_HAS_OTHER_CLASSES = counted(
    "test_has_other_classes",
    "The test table has the class {names:q}, but the training table has only {known:q}. Rename or drop it.",
    "The test table has the classes {names:q}, but the training table has only {known:q}. "
    "Rename or drop them.",
)
TEST_HAS_OTHER_LEVELS = phrase(
    "test_has_other_levels",
    "In the test table, column {name:q} has values not seen in training, which count as gaps: {values:q}.",
)
