"""Start, weigh and kill the child processes that run jobs."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import psutil

CGROUP_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")  # v2, v1
LONGEST_SOCKET_FOLDER = 70

# A fork of a process that has the libraries loaded starts a hundred times sooner, but is unsafe on macOS.
context: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
context.set_forkserver_preload(["intan_worker.preload"])

# Starting one process polls the others, and two threads polling one process misread its exit status.
_lock = threading.Lock()


class Child:
    def __init__(self, target: Callable[..., object], *arguments: Any) -> None:
        self._process = context.Process(target=target, args=arguments)
        with _lock:
            self._process.start()

    def has_ended(self, timeout: float) -> bool:
        return bool(wait([self._process.sentinel], timeout))

    def memory(self) -> int:
        return sum(_private_memory(process) for process in self._family())

    def finish(self, *, kill: bool) -> int:
        """Leave nothing of it running, and give its exit status."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        with _lock:
            if kill:  # It may not have a group of its own yet.
                self._process.kill()
            self._process.join()
            status = self._process.exitcode
            self._process.close()
        return status

    def _family(self) -> list[psutil.Process]:
        try:
            process = psutil.Process(self._process.pid)
            return [process, *process.children(recursive=True)]
        except psutil.Error:
            return []


def warm_up() -> None:
    """Start the fork server now, so that the first job does not wait for its imports."""
    if len(os.fsencode(tempfile.gettempdir())) > LONGEST_SOCKET_FOLDER:
        tempfile.tempdir = "/tmp"  # The fork server's socket goes there, and its path must be short.
    child = Child(int)
    child.has_ended(timeout=600)
    child.finish(kill=True)


def machine_memory() -> int:
    """The memory of the machine, or of the container if that has less."""
    for limit in CGROUP_MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            return min(psutil.virtual_memory().total, int(Path(limit).read_text()))
    return psutil.virtual_memory().total


def _private_memory(process: psutil.Process) -> int:
    try:
        memory = process.memory_info()
    except psutil.Error:
        return 0
    return memory.rss - getattr(memory, "shared", 0)  # Mapped tables and libraries can be dropped and reread.
