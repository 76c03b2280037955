from algorithms.messages import phrase

TOO_MANY_RUNS = phrase(
    "too_many_runs", "That would make {runs} runs; an experiment may have {limit} (INTAN_MAX_RUNS)."
)
SEVERAL_PROJECTS = phrase("several_projects", "All the tables of an experiment must be in one project.")
ALREADY_COMPARED = phrase("already_compared", "The experiment already has this method with these settings.")
EVERY_RUN_FAILED = phrase("every_run_failed", "No method could be run. {method}: {cause}")
SEVERAL_TABLES = phrase("several_tables", "Each table has its own verdict.")
