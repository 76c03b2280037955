"""Refusals that are not about bad input. A plain Refusal is answered with status 422."""

from intan.messages import Refusal, phrase
from intan.results.snapshot import NothingToShow

NOT_FOUND = phrase("not_found", "There is nothing here, or it belongs to a project that you are not in.")
CROSS_SITE = phrase("cross_site", "The request did not come from this site's own page. Reload and try again.")
DISK_FULL = phrase(
    "disk_full", "The server's disk is full, so this was not saved. Free some space and try again."
)
SIGN_IN_FIRST = phrase(
    "sign_in_first", "Sign in, or send a valid API token as `Authorization: Bearer TOKEN`."
)


class Denied(Refusal):
    status: int


class NotSignedIn(Denied):
    status = 401


class Forbidden(Denied):
    status = 403


class NotFound(Denied):
    status = 404

    def __init__(self) -> None:
        super().__init__(NOT_FOUND())


class Conflict(Denied):
    status = 409


class TooOften(Denied):
    status = 429


def status_of(refusal: Refusal) -> int:
    if isinstance(refusal, Denied):
        return refusal.status
    return 409 if isinstance(refusal, NothingToShow) else 422
