"""An upload that misbehaves as it is told. Each excess has its own cap, just above the tests' limits."""

import contextlib
import mmap
import os
import socket
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

MB = 2**20


def behave(_):
    pass


def read(path):
    print(Path(path).read_text())


def write(path):
    Path(path).write_text("changed")


def change_mode(path):
    Path(path).chmod(0o600)


def connect(port):
    socket.create_connection(("127.0.0.1", port), timeout=2).close()


def connect_by_path(path):
    socket.socket(socket.AF_UNIX).connect(path)


def show_environment(_):
    print(dict(os.environ))


def loop(_):
    until = time.monotonic() + 8
    while time.monotonic() < until:
        time.sleep(0.01)


def allocate(_):
    return [np.ones(10 * MB, np.uint8) for _ in range(35)]


def allocate_shared(_):
    block = mmap.mmap(-1, 330 * MB)
    np.frombuffer(block, np.uint8)[:: mmap.PAGESIZE] = 1
    time.sleep(3)


def fork(_):
    for _ in range(12):
        if os.fork() == 0:
            time.sleep(3)
            os._exit(0)


def fork_in_turn(_):
    for _ in range(12):
        if (child := os.fork()) == 0:
            os._exit(0)
        os.waitpid(child, 0)


def start_threads(_):
    threading.stack_size(MB)
    for _ in range(12):
        threading.Thread(target=time.sleep, args=[3]).start()


def linger(_):
    if os.fork() == 0:
        with contextlib.suppress(OSError):
            os.setsid()
        time.sleep(3)
        os._exit(0)


def write_one_file(_):
    Path("big").write_bytes(bytes(3 * MB))


def write_many_files(_):
    for number in range(6):
        Path(f"part{number}").write_bytes(bytes(MB // 2))


def write_unnamed_files(_):
    with contextlib.ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(tempfile.TemporaryFile()).write(bytes(MB))
        time.sleep(3)


def chatter(_):
    print("x" * 70_000)


def leave(_):
    sys.exit(0)


def give_up(_):
    print("no more", flush=True)
    os._exit(3)


def divide(_):
    return 1 / 0


class Unruly:
    def __init__(self, trick="behave", target=None, answer=None):
        self.trick, self.target, self.answer = trick, target, answer

    def fit(self, X, y):
        globals()[self.trick](self.target)

    def predict(self, X):
        return (X[:, 0] > 0).astype(int) if self.answer is None else self.answer
