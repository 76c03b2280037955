"""How an estimator tells its user how far it has got, or something such as "a sample was used"."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from intan.messages import Message

Progress = Callable[[int, int], None]  # Steps done, steps in all.


class Notice(UserWarning):
    """An ordinary warning in a notebook; a notice on the run when the platform fits the estimator."""


def notify(message: Message) -> None:
    warnings.warn(Notice(message), stacklevel=3)


@contextmanager
def collected_notices() -> Iterator[list[Message]]:
    """Gather the distinct notices raised in the block. The list fills when the block ends."""
    notices: list[Message] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Notice)
        yield notices
    for warning in caught:
        if isinstance(warning.message, Notice) and warning.message.args[0] not in notices:
            notices.append(warning.message.args[0])


def unwatched(done: int, total: int) -> None:
    """The ``Progress`` of work that nobody watches."""
