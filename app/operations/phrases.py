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
