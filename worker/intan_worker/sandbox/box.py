"""One sandbox: a read-only folder of code, a working folder that is emptied for each fold, and the zygote."""

import json
import logging
import math
import os
import shutil
import socket
import stat
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from sqlalchemy import make_url

from intan_app.core.settings import SandboxKind, settings
from intan_worker.sandbox import system_calls
from intan_worker.sandbox.watch import Ending, Limits, Watch

log = logging.getLogger(__name__)

INSIDE = Path(__file__).resolve().parent / "inside"
CHECKOUT = INSIDE.parents[3]
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/R")
# Libraries read these to count the processors.
PROCESSORS = ("/proc/cpuinfo", "/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu")
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
BUBBLEWRAP = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --new-session --as-pid-1"
LANDLOCK_GUARDS_TRUNCATION, LANDLOCK_GUARDS_SIGNALS = 3, 6  # Versions of its interface: Linux 6.2 and 6.12.
MOST_OPEN_FILES = 256


class Unavailable(Exception):
    """The sandbox could not be started."""


def configured_limits() -> Limits:
    given = settings()
    return Limits(
        given.sandbox_seconds,
        given.sandbox_memory_bytes,
        given.sandbox_processes,
        given.sandbox_disk_bytes,
        given.sandbox_output_bytes,
    )


def package_folders() -> list[Path]:
    """Where installed packages lie, which may be outside Python's prefix, as under `uv run --with`."""
    private = [CHECKOUT, Path.cwd(), settings().home.expanduser()]
    if (url := settings().database_url) and url.get_secret_value().startswith("sqlite"):
        private.append(Path(make_url(url.get_secret_value()).database or ""))
    return [
        folder
        for folder in map(Path, sys.path)
        if folder.is_absolute()
        and any(folder.glob("*.dist-info"))
        and not any(each.resolve().is_relative_to(folder.resolve()) for each in private)
    ]


def _last_words(process: subprocess.Popen[bytes]) -> str:
    printed = process.communicate()[1].decode(errors="replace").strip()
    if printed and process.returncode:
        log.warning("The sandbox ended with status %d:\n%s", process.returncode, printed)
    return printed.rpartition("\n")[2] or f"status {process.returncode}"


class Box:
    """``preload`` names installed modules to import once instead of in every fold."""

    def __init__(self, kind: SandboxKind, folder: Path, limits: Limits, preload: Sequence[str] = ()) -> None:
        self.kind, self.limits, self.preload = kind, limits, preload
        self.code, self.work = folder.resolve() / "code", folder.resolve() / "work"
        self.code.mkdir(parents=True, exist_ok=True)
        self.work.mkdir()
        self._running: tuple[subprocess.Popen[bytes], socket.socket, psutil.Process] | None = None

    def run(self, command: Sequence[str]) -> Ending:
        """Run it in the working folder. When this returns, none of its processes is left."""
        self._running = self._running or self._start()
        _, control, zygote = self._running
        watch = Watch(zygote, self.work, self.limits, int(self._filter()["clone_call"]))
        reading, writing = os.pipe()
        with open(reading, "rb") as printed:  # noqa: PTH123
            with open(writing, "wb"):  # noqa: PTH123
                socket.send_fds(control, [json.dumps(command).encode()], [writing])
            ending = watch.until_ended(control, printed.fileno())
            # A zygote that failed says why; one that the fold killed is silent.
            if ending.status is None and (complaint := self.stop()) and not ending.breach:
                raise Unavailable(complaint)
        return ending

    def read(self, name: str, most_bytes: int) -> str | None:
        """The start of a plain file that the fold left, if it did."""
        with suppress(OSError):
            if stat.S_ISREG((self.work / name).lstat().st_mode):
                with (self.work / name).open("rb") as file:
                    return file.read(most_bytes).decode("utf-8-sig", errors="replace")
        return None

    def clear(self) -> None:
        """Empty the working folder, whatever modes and depth the fold gave to what it made."""
        with suppress(OSError, RecursionError):
            for path in self.work.iterdir():
                shutil.rmtree(path) if stat.S_ISDIR(path.lstat().st_mode) else path.unlink()
            return
        subprocess.run(["chmod", "-R", "u+rwX", self.work], check=True)
        subprocess.run(["find", self.work, "-mindepth", "1", "-delete"], check=True)

    def stop(self) -> str | None:
        """Gives the zygote's last words, if it failed."""
        if not self._running:
            return None
        process, control, _ = self._running
        self._running = None
        control.close()  # The zygote then kills the fold, as it does if this process is killed.
        complaint = _last_words(process)
        return complaint if process.returncode == 1 else None

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket, psutil.Process]:
        control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            zygote = [
                sys.executable,
                "-BPsu",
                str(INSIDE / "zygote.py"),
                str(theirs.fileno()),
                self._config(),
            ]
            process = subprocess.Popen(
                [*self._wrapper(), *zygote],
                env=self._environment(),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        if not control.recv(100):
            control.close()
            raise Unavailable(_last_words(process))
        started = psutil.Process(process.pid)
        return process, control, started.children()[0] if self.kind == "bubblewrap" else started

    def _wrapper(self) -> list[str]:
        if self.kind == "landlock":
            return []
        if (program := shutil.which("bwrap")) is None:
            raise Unavailable("bwrap is not installed")
        bound = {"--ro-bind": self._readable(), "--dev-bind": DEVICES, "--bind": [str(self.work)]}
        mounts = [word for option, paths in bound.items() for path in paths for word in (option, path, path)]
        return [program, *BUBBLEWRAP.split(), *mounts, "--remount-ro", "/"]

    def _readable(self) -> list[str]:
        python = (
            Path(prefix, part)
            for prefix in dict.fromkeys((sys.base_prefix, sys.prefix))
            for part in ("bin", "lib", "lib64", "pyvenv.cfg")
        )
        paths = (
            *map(Path, SYSTEM + PROCESSORS),
            *python,
            *package_folders(),
            *settings().sandbox_paths,
            INSIDE,
            self.code,
        )
        return [str(path) for path in paths if path.exists()]

    def _environment(self) -> dict[str, str]:
        threads = str(settings().job_threads)
        return {
            "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "PYTHONHASHSEED": "0",
            "JOBLIB_MULTIPROCESSING": "0",  # It would need shared memory.
            **dict.fromkeys(("HOME", "TMPDIR", "NUMBA_CACHE_DIR"), str(self.work)),
            **{f"{library}_NUM_THREADS": threads for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
        }

    def _filter(self) -> dict[str, str | int]:
        if self.kind == "bubblewrap":
            return system_calls.compiled(signals=True)
        from py_landlock import get_abi_version

        if (version := get_abi_version()) < LANDLOCK_GUARDS_TRUNCATION:
            raise Unavailable("it needs Linux 6.2 or later")
        return system_calls.compiled(signals=version >= LANDLOCK_GUARDS_SIGNALS)

    def _config(self) -> str:
        landlock = self.kind == "landlock"
        limits = {
            "RLIMIT_DATA": self.limits.memory_bytes,
            "RLIMIT_FSIZE": self.limits.disk_bytes,
            "RLIMIT_CPU": math.ceil(self.limits.seconds) * self.limits.processes + 1,  # If the watch dies.
            "RLIMIT_NOFILE": MOST_OPEN_FILES,
            "RLIMIT_CORE": 0,
        }
        return json.dumps(
            {
                "work": str(self.work),
                "preload": [*self.preload, *(["py_landlock"] if landlock else [])],
                "packages": list(map(str, package_folders())),
                "limits": limits,
                "landlock": landlock,
                "readable": self._readable(),
                "devices": DEVICES,
                **self._filter(),
            }
        )
