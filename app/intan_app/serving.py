"""`intan serve`: the web server, with its own worker unless a broker is set."""

import gc
import signal
import socket
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from typing import NoReturn

import uvicorn
from sqlalchemy.exc import DBAPIError

from intan.i18n import _
from intan.messages import Refusal, phrase
from intan_app import features, housekeeping
from intan_app.core.jobs import wakeup
from intan_app.core.jobs.embedded import EmbeddedWorker
from intan_app.core.logs import start_logging
from intan_app.core.settings import settings
from intan_app.core.store.base import Base
from intan_app.core.store.connection import store
from intan_app.core.store.schema import create_if_empty, ready_store
from intan_app.core.web.dependencies import stopping
from intan_app.site import create_site
from intan_app.team.accounts import service as accounts
from intan_app.views.demo import service as demo

CANNOT_LISTEN = phrase(
    "cannot_listen", "Cannot listen on {host}:{port:d}: {cause}. Choose another with --port."
)
BROKER_WITHOUT_DATABASE = phrase(
    "broker_without_database",
    "INTAN_BROKER_URL is set, so INTAN_DATABASE_URL must name the shared database too.",
)


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stopping.set()
        await super().shutdown(sockets)


def serve(host: str, port: int) -> None:
    start_logging()
    if settings().broker_url and not settings().database_url:
        raise Refusal(BROKER_WITHOUT_DATABASE())
    listener = _listen(host, port)
    tempfile.tempdir = str(settings().folder("scratch"))  # Uploads pass through it, and /tmp may be memory.
    features.load()
    create_if_empty(store(), Base.metadata)
    with ready_store().writing() as db:
        demo.create_on_start(db)
        path = accounts.entry_path(db)
    config = uvicorn.Config(create_site(), log_config=None, access_log=False, timeout_graceful_shutdown=3)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the worker is stopped on the way out.
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if broker_url := settings().broker_url:
            celery = wakeup.celery_app(broker_url.get_secret_value())
            wakeup.relay(lambda: wakeup.broadcast(celery))
            threading.Thread(target=_keep_tidy, name="housekeeping", daemon=True).start()
        else:
            worker = EmbeddedWorker()
            stack.callback(worker.stop)
            wakeup.relay(worker.wake)
        link = settings().address(path, default=_own_address(host, listener.getsockname()[1]))
        print(_("IntAn is running. Sign in at {link}", link=link), flush=True)
        gc.freeze()  # What is loaded by now stays, so the collector need not look at it again.
        gc.enable()
        _Server(config).run([listener])


def _keep_tidy() -> NoReturn:
    while True:
        with suppress(DBAPIError, OSError):
            housekeeping.tidy_files()
        time.sleep(housekeeping.EVERY_SECONDS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise Refusal(CANNOT_LISTEN(host=host, port=port, cause=error.strerror)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else small replies wait 40 ms.
    return listener


def _own_address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
