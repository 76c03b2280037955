"""What a job's work function is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from intan.notices import Progress
from intan_app.core.jobs import protocol
from intan_app.core.jobs.models import Interim
from intan_app.core.store.connection import store


class Superseded(Exception):
    """The job was cancelled or went to another worker, so this attempt's result is dropped."""


@dataclass(frozen=True)
class Assignment:
    """Read with ``store().reading()``, compute outside any transaction, then write in ``finishing()``."""

    claim: protocol.Claim
    progress: Progress
    folder: Path  # Scratch space, removed when the job ends in any way.

    @property
    def job_id(self) -> int:
        return self.claim.job_id

    @contextmanager
    def finishing(self) -> Iterator[Session]:
        """The one transaction in which the result and the job's final state are committed together."""
        with store().writing() as db:
            if not protocol.end(db, self.claim):
                raise Superseded
            yield db
            protocol.ended(db, self.claim)

    @contextmanager
    def pausing(self) -> Iterator[Session]:
        """Like ``finishing``, but the job goes back to the queue, and starts anew when it is released."""
        with store().writing() as db:
            if not protocol.pause(db, self.claim):
                raise Superseded
            yield db

    def report(self, interim: Interim) -> None:
        with store().writing() as db:
            if not protocol.report(db, self.claim, interim):
                raise Superseded
