"""Log lines that carry the id of the request or job that wrote them."""

import logging
from contextvars import ContextVar

from intan_app.core.settings import settings

subject: ContextVar[str] = ContextVar("subject", default="-")


def _add_subject(record: logging.LogRecord) -> bool:
    record.subject = subject.get()
    return True


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_add_subject)
    layout = "%(asctime)s %(levelname)s [%(subject)s] %(message)s"
    handler.setLevel(settings().log_level)
    logging.captureWarnings(True)
    logging.basicConfig(level=logging.WARNING, format=layout, handlers=[handler], force=True)
    for package in ("intan_app", "intan_worker"):
        logging.getLogger(package).setLevel(settings().log_level)
