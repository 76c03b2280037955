"""The self-test's algorithm. It prints whatever it managed that a sandbox must prevent."""

import socket
from contextlib import suppress
from pathlib import Path


def main(outside_file: str) -> int:
    with suppress(OSError):
        Path(outside_file).read_bytes()
        print("IntAn's home folder can be read")
    with suppress(OSError):
        socket.socket().close()
        print("a socket can be opened")
    Path("own.txt").write_text("Its own folder must be writable.")
    return 0
