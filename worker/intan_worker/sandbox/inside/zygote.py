"""Loads the libraries once, then forks a confined process for each fold.

It never sees a table and never runs uploaded code, so every fork starts from the same clean state.
The first argument is a socket to the job; the second is the JSON that ``Box`` wrote.
"""

import ctypes
import gc
import json
import os
import resource
import runpy
import select
import signal
import socket
import struct
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 36, 38
SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER = 1, 8
CAPABILITY_VERSION_3 = 0x20080522
BPF_INSTRUCTION_BYTES = 8
OWN_LIBRARIES = "/proc/self/maps"

libc = ctypes.CDLL(None, use_errno=True)


def serve(control: socket.socket, config: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # With no handler, process 1 cannot be signalled.
    _call("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    sys.path += [folder for folder in config["packages"] if folder not in sys.path]
    for name in config["preload"]:
        with suppress(ImportError):
            import_module(name)
    gc.freeze()
    control.send(b"ready")
    while True:
        message, descriptors, *_ = socket.recv_fds(control, 2**16, 1)
        if not message:
            return
        if (child := os.fork()) == 0:
            _fold(control, descriptors[0], json.loads(message), config)
        os.close(descriptors[0])
        control.send(str(_wait(control, child, config)).encode())


def _wait(control: socket.socket, child: int, config: dict[str, Any]) -> int:
    """Until the fold ends or the job hangs up; then leave nothing of it running."""
    ended = _call("syscall", config["pidfd_open_call"], child, 0)  # Some Python builds lack os.pidfd_open.
    select.select([control.fileno(), ended], [], [])
    os.close(ended)
    for kill in (os.kill, os.killpg):  # The filter lets no process leave the group.
        with suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return os.waitstatus_to_exitcode(status)


def _fold(control: socket.socket, printed: int, command: list[str], config: dict[str, Any]) -> NoReturn:
    status = 1
    try:
        os.dup2(printed, 1)
        os.dup2(printed, 2)
        os.setsid()
        os.chdir(config["work"])
        os.closerange(3, control.fileno())
        os.closerange(control.fileno() + 1, 2**16)
        listener = _confine(config)
        socket.send_fds(control, [b"confined"], [listener])
        os.close(listener)
        control.close()
        status = _start(command)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _confine(config: dict[str, Any]) -> int:
    """Give the descriptor through which the job is asked about every new process or thread."""
    for name, limit in config["limits"].items():
        ceiling = resource.getrlimit(getattr(resource, name))[1]
        resource.setrlimit(getattr(resource, name), (limit if ceiling < 0 else min(limit, ceiling),) * 2)
    _call("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))
    _call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if config["landlock"]:
        _landlock(config)
    rules = ctypes.create_string_buffer(bytes.fromhex(config["filter"]))
    program = struct.pack("HP", len(rules) // BPF_INSTRUCTION_BYTES, ctypes.addressof(rules))
    return _call(
        "syscall", config["seccomp_call"], SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, program
    )


def _landlock(config: dict[str, Any]) -> None:
    from py_landlock import AccessFs, Landlock

    rules, use = Landlock(), AccessFs.READ_FILE | AccessFs.EXECUTE
    # scikit-learn reads this file. A rule for a file of /proc holds only while it is kept open.
    os.set_inheritable(os.open(OWN_LIBRARIES, os.O_PATH), True)
    for path in (*config["readable"], OWN_LIBRARIES):
        rules.add_path_rule(path, access=use | AccessFs.READ_DIR if Path(path).is_dir() else use)
    rules.add_path_rule(*config["devices"], access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(config["work"]).add_path_rule(config["work"], access=AccessFs.REFER).apply()


def _start(command: list[str]) -> int:
    """A script of ours runs in this process, which has the libraries loaded; anything else replaces it."""
    if Path(command[0]).parent == Path(__file__).parent:
        return runpy.run_path(command[0])["main"](*command[1:])
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, which a program would inherit.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
    return 127


def _call(function: str, *arguments: int | bytes) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (result := getattr(libc, function)(*words)) < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


if __name__ == "__main__":
    with suppress(ConnectionError):
        serve(socket.socket(fileno=int(sys.argv[1])), json.loads(sys.argv[2]))
    os._exit(0)  # Unloading the libraries would take longer than a fold.
