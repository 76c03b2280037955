"""Refusals that are not about bad input. A plain Refusal is answered with status 422."""

from intan.messages import Refusal, phrase

NOT_FOUND = phrase("not_found", "There is nothing here, or it belongs to a project that you are not in.")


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
