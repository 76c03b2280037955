"""The worker that `intan serve` keeps beside itself when there is no broker."""

import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress

log = logging.getLogger(__name__)

# -P keeps a folder or file in the current directory from shadowing a library.
WORKER_COMMAND = [sys.executable, "-P", "-m", "intan_worker"]


class EmbeddedWorker:
    """Woken by a byte on its standard input, and stopped when that pipe closes, even if we are killed."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._start()
        threading.Thread(target=self._keep_alive, name="embedded-worker", daemon=True).start()

    def wake(self) -> None:
        # It is restarting or has plenty to read; either way it will look.
        with suppress(OSError, ValueError):
            self._pipe.write(b".")

    def stop(self) -> None:
        self._stopping.set()
        self._process.terminate()
        self._process.wait()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [*WORKER_COMMAND, "--embedded"], bufsize=0, stdin=subprocess.PIPE, process_group=0
        )
        assert self._process.stdin is not None
        os.set_blocking(self._process.stdin.fileno(), False)
        self._pipe = self._process.stdin

    def _keep_alive(self) -> None:
        while True:
            with self._pipe:
                status = self._process.wait()
            if self._stopping.wait(1):
                return
            log.error("The worker ended with status %s; starting another.", status)
            self._start()
