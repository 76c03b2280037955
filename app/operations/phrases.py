from algorithms.messages import phrase

CANNOT_LISTEN = phrase(
    "cannot_listen", "Cannot listen on {host}:{port:d}: {cause}. Choose another with --port."
)
BROKER_WITHOUT_DATABASE = phrase(
    "broker_without_database",
    "INTAN_BROKER_URL is set, so INTAN_DATABASE_URL must name the shared database too.",
)
METRICS_NEED_TOKEN = phrase(
    "metrics_need_token",
    "Set INTAN_METRICS_TOKEN on the server, and send it as `Authorization: Bearer TOKEN`.",
)
NOTHING_TO_BACK_UP = phrase(
    "nothing_to_back_up", "There is no store to back up. Check INTAN_HOME and INTAN_DATABASE_URL."
)
BACKUP_EXISTS = phrase("backup_exists", "{file:q} exists already. Choose a new name.")
BACKUP_FILE_FAULT = phrase("backup_file_fault", "{file:q} cannot be used: {cause}.")
BACKUP_DAMAGED = phrase("backup_damaged", "{file:q} is not a whole IntAn backup. Nothing was changed.")
BACKUP_NEWER = phrase("backup_newer", "This backup was made by a newer IntAn. Upgrade IntAn to restore it.")
STORE_IN_USE = phrase(
    "store_in_use",
    "This store has users already, and restoring would replace their work. "
    "Use an empty INTAN_HOME or database.",
)
