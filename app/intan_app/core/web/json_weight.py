"""Refuse JSON that would swell in memory, before it is parsed: `[{},{},...]` takes 25 times its size."""

import re

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from intan.messages import phrase

# What CPython spends on a value, an object, its entry, a list, a text, and a name not met before.
VALUE, OBJECT, ENTRY, LIST, TEXT, NAME = 40, 120, 30, 64, 48, 120
FREE_BYTES, PER_BYTE = 42 * 2**20, 6
NAMES_REMEMBERED = 100_000
KEY = re.compile(rb'"([^"]*)"\s*:')

TOO_DENSE = phrase(
    "body_too_dense", "The request holds too many small values. Send it in parts or as a file."
)


class TooDense(HTTPException):
    """Of this class, since FastAPI hides any other error met while it reads a body."""


class WeighedJson:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        room, names = FREE_BYTES, set[int]()

        async def weighed() -> Message:
            nonlocal room
            message = await receive()
            chunk = message.get("body", b"")
            room += PER_BYTE * len(chunk) - _weight(chunk, names)
            if room < 0:
                raise TooDense(413)
            return message

        await self.app(scope, weighed, send)


def _weight(chunk: bytes, names: set[int]) -> int:
    """Roughly: marks inside texts count too."""
    keys = KEY.findall(chunk)
    new = set(map(hash, set(keys))) - names
    if len(names) < NAMES_REMEMBERED:
        names |= new
    texts = chunk.count(b'"') // 2 - len(keys)
    containers = OBJECT * chunk.count(b"{") + LIST * chunk.count(b"[")
    return VALUE * chunk.count(b",") + containers + ENTRY * len(keys) + TEXT * texts + NAME * len(new)
