"""Holds one fold to its limits, from outside."""

import errno
import fcntl
import os
import select
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

Breach = Literal["time", "memory", "processes", "disk", "output"]

TICK_SECONDS = 0.1
MOST_FILES = 5000
PRINTED_BYTES_KEPT = 20_000
# From linux/seccomp.h and linux/sched.h.
NOTIFICATION, RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
RECEIVE, SEND, GO_ON = 0xC0502100, 0xC0182101, 1
NEW_NAMESPACES = 0x7E020000


@dataclass(frozen=True)
class Limits:
    """For one fold."""

    seconds: float
    memory_bytes: int
    processes: int  # Threads count too.
    disk_bytes: int
    output_bytes: int


@dataclass(frozen=True)
class Ending:
    status: int | None  # Negative for a signal; ``None`` if the fold was stopped or the sandbox broke.
    breach: Breach | None
    printed: str
    seconds: float


class Watch:
    def __init__(self, zygote: psutil.Process, work: Path, limits: Limits, clone_call: int) -> None:
        self._zygote, self._work, self._limits, self._clone_call = zygote, work, limits, clone_call
        self._given_bytes = _folder_bytes(work)
        self._started = self._weighed = time.monotonic()
        self._printed, self._printed_bytes = b"", 0
        self._tasks = 1  # Never fewer than there are.
        self._breach: Breach | None = None

    def until_ended(self, control: socket.socket, printed: int) -> Ending:
        events, status = select.poll(), None
        events.register(control, select.POLLIN)
        events.register(printed, select.POLLIN)
        with ExitStack() as stack:
            while status is None and not self._breach:
                for source, happened in events.poll(TICK_SECONDS * 1000):
                    if source == control.fileno():
                        message, listeners, *_ = socket.recv_fds(control, 100, 1)
                        if not message:
                            return self._ending(None)
                        for listener in listeners:
                            stack.callback(os.close, listener)
                            events.register(listener, select.POLLIN)
                        status = None if listeners else int(message)
                    elif not happened & select.POLLIN:
                        events.unregister(source)
                    elif source == printed:
                        self._read(printed)
                    else:
                        self._admit(source)
                if time.monotonic() - self._weighed > TICK_SECONDS:
                    self._weigh()
        if status is not None:  # Every process is gone, so the pipe has an end.
            while self._read(printed):
                pass
            self._weigh_disk([])
        return self._ending(status)

    def _ending(self, status: int | None) -> Ending:
        printed = self._printed.decode(errors="replace").replace("\0", "")
        return Ending(status, self._breach, printed, time.monotonic() - self._started)

    def _read(self, printed: int) -> bytes:
        data = os.read(printed, 2**16)
        self._printed = (self._printed + data)[-PRINTED_BYTES_KEPT:]
        self._printed_bytes += len(data)
        if self._printed_bytes > self._limits.output_bytes:
            self._breach = "output"
        return data

    def _admit(self, listener: int) -> None:
        """Each new process or thread waits for this answer, so no burst of them can outrun the count."""
        with suppress(FileNotFoundError):  # The asker has died meanwhile.
            asked = bytearray(NOTIFICATION.size)
            fcntl.ioctl(listener, RECEIVE, asked)
            number, _, _, call, _, _, flags, *_ = NOTIFICATION.unpack(asked)
            if self._tasks >= self._limits.processes:
                self._tasks = sum(map(_threads, self._family()))
            if self._tasks >= self._limits.processes:
                self._breach = "processes"
            refused = self._breach or (call == self._clone_call and flags & NEW_NAMESPACES)
            self._tasks += 1
            verdict = (-errno.EPERM, 0) if refused else (0, GO_ON)
            fcntl.ioctl(listener, SEND, RESPONSE.pack(number, 0, *verdict))

    def _weigh(self) -> None:
        family, limit = self._family(), self._limits.memory_bytes
        if time.monotonic() - self._started > self._limits.seconds:
            self._breach = "time"
        # The quick measure counts a shared page once for each process that has it.
        if all(sum(_memory(each, exact=exact) for each in family) > limit for exact in (False, True)):
            self._breach = "memory"
        self._weigh_disk(family)
        self._weighed = time.monotonic()

    def _weigh_disk(self, family: list[psutil.Process]) -> None:
        unnamed = dict(file for process in family for file in _deleted_files(process))
        if _folder_bytes(self._work) + sum(unnamed.values()) - self._given_bytes >= self._limits.disk_bytes:
            self._breach = "disk"

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return self._zygote.children(recursive=True)
        return []


def _threads(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.num_threads()
    return 0


def _memory(process: psutil.Process, *, exact: bool) -> int:
    with suppress(psutil.NoSuchProcess):
        with suppress(psutil.AccessDenied):
            if exact:
                return process.memory_full_info().pss
        return process.memory_info().rss
    return 0


def _deleted_files(process: psutil.Process) -> Iterator[tuple[int, int]]:
    """The number and size of each file that is open but has no name, and so still takes room."""
    with suppress(OSError):
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            if (facts := descriptor.stat()).st_nlink == 0:
                yield facts.st_ino, facts.st_size


def _folder_bytes(folder: Path) -> float:
    """Endless if it holds too many files, or a folder that cannot be looked into."""
    total, files, waiting = 0, 0, [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    if (files := files + 1) > MOST_FILES:
                        return float("inf")
                    with suppress(FileNotFoundError):
                        total += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return float("inf")
    return total
