from intan.messages import phrase

TOO_MANY_RUNS = phrase(
    "too_many_runs", "That would make {runs} runs; an experiment may have {limit} (INTAN_MAX_RUNS)."
)
IN_TABLE = phrase("in_table", "Table {name:q}: {cause}")
ONE_TEST_TABLE_EACH = phrase("one_test_table_each", "Choose one test table for each table to train on.")
