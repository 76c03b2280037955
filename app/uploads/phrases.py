from algorithms.messages import counted, phrase

NOT_ALLOWED = phrase(
    "upload_not_allowed", "Only users whom an administrator has allowed may upload code or run uploaded code."
)
NO_SANDBOX = phrase("upload_no_sandbox", "Uploaded code is off, because the worker has no sandbox. {cause}")
SWITCHED_OFF = phrase("sandbox_switched_off", "The setting INTAN_SANDBOX is “off”.")
NEEDS_LINUX = phrase("sandbox_needs_linux", "The sandbox needs Linux.")
SELF_TEST_FAILED = phrase(
    "sandbox_self_test_failed",
    "It needs libseccomp with bubblewrap or Landlock, and its test found: {faults}.",
)

WRONG_FILE = phrase(
    "upload_wrong_file", "Upload a Python file (.py) or a zipped program (.zip), not {name:q}."
)
TOO_LARGE = phrase("upload_code_too_large", "{name:q} is larger than the limit of {limit} MB.")
UNKNOWN = phrase("upload_unknown", "This project has no upload {key:q}. It may have been deleted.")
NOT_CHECKED = phrase("upload_not_checked", "{method} cannot be used, because it has not passed its check.")
BAD_ZIP = phrase("upload_bad_zip", "The file cannot be unpacked as a zip: {cause}")
ZIP_TOO_LARGE = phrase(
    "upload_zip_too_large", "A program may hold at most {files} files and {limit} MB when unpacked."
)
NO_MANIFEST = phrase(
    "upload_no_manifest", "The zip has no {file} at its top. Start from one of the examples."
)
BAD_MANIFEST = phrase("upload_bad_manifest", "{file} cannot be used: {cause}")
AT_KEY = phrase("upload_at_key", "{key}: {cause}")
BAD_CLASS = phrase("upload_bad_class", "The class cannot be turned into a form: {cause}")

RAISED = phrase("upload_raised", "{method} failed with {cause}.")
EXITED = phrase("upload_exited", "{method} exited with status {status}. Expected an answer and status 0.")
EXITED_SAYING = phrase(
    "upload_exited_saying",
    "{method} exited with status {status}, after printing {cause:q}. Expected an answer and status 0.",
)
CRASHED = phrase("upload_crashed", "{method} crashed before it gave an answer: {signal}.")
ENDED_ON_IMPORT = phrase(
    "upload_ended_on_import", "{method} exited while it was being imported. Expected it to define a class."
)
OUT_OF_REACH = phrase(
    "upload_out_of_reach",
    "{failure} Uploaded code has no network, and no files but its own folder and the installed programs.",
)
BREACHES = {
    "time": phrase(
        "upload_over_time",
        "{method} was stopped at the time limit of {limit} s per fit (INTAN_SANDBOX_SECONDS).",
    ),
    "memory": phrase(
        "upload_over_memory",
        "{method} was stopped at the memory limit of {limit} MB (INTAN_SANDBOX_MEMORY_BYTES).",
    ),
    "processes": phrase(
        "upload_over_processes",
        "{method} was stopped at the limit of {limit} processes and threads (INTAN_SANDBOX_PROCESSES).",
    ),
    "disk": phrase(
        "upload_over_disk",
        "{method} was stopped at the disk limit of {limit} MB (INTAN_SANDBOX_DISK_BYTES) or 5,000 files.",
    ),
    "output": phrase(
        "upload_over_output",
        "{method} was stopped at the limit of {limit} KB of printed output (INTAN_SANDBOX_OUTPUT_BYTES).",
    ),
}

RESULTS_WRONG_TASK = phrase(
    "results_wrong_task", "Results can be uploaded only to a classification or a clustering."
)
RESULTS_TOO_EARLY = phrase(
    "results_too_early", "The experiment has no splits yet. Wait until it has started."
)
RESULTS_ELSEWHERE = phrase("results_elsewhere", "{method} was computed on other tables.")
COLUMNS_MISSING = phrase(
    "results_columns_missing", "The file needs the columns {needed:q}, but lacks {names:q}."
)
TABLES_UNKNOWN = phrase(
    "results_tables_unknown", "The column “table” must hold {names:orq}, or their ids, not {found:q}."
)
IDS_NOT_UNIQUE = phrase(
    "results_ids_not_unique", "Rows of the table share the ids {ids:q}, so results cannot be matched to them."
)
QUOTED = phrase("results_quoted_id", "{id:q}")
IN_REPEAT = phrase("results_in_repeat", "{id:q} in repeat {repeat}")
IDS_MISSING = counted(
    "results_ids_missing", "{count} id is missing: {ids}.", "{count} ids are missing: {ids}."
)
IDS_EXTRA = counted("results_ids_extra", "{count} id is extra: {ids}.", "{count} ids are extra: {ids}.")
IDS_REPEATED = counted(
    "results_ids_repeated", "{count} id is repeated: {ids}.", "{count} ids are repeated: {ids}."
)
IDS_MISPLACED = counted(
    "results_ids_misplaced",
    "{count} id is in another fold than in this experiment's splits: {ids}.",
    "{count} ids are in other folds than in this experiment's splits: {ids}.",
)
BOTH = phrase("results_both", "{first} {second}")
CLASSES_UNKNOWN = phrase(
    "results_classes_unknown", "The column “class” must hold {names:orq}, not {found:q}."
)
EXPERIMENT_GONE = phrase("results_experiment_gone", "The experiment has been deleted.")
