from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan.evaluation.plan import Candidate, Plan, TaskName
from intan.evaluation.results import Conclusion, Summary, Verdict
from intan.messages import Message
from intan.methods.explanations import Explanation
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import UNFINISHED, Job, Status, Worked
from intan_app.core.store.base import Json, Record
from intan_app.team.projects.models import InProject, PartOfItem
from intan_app.work.datasets.models import Dataset


class Experiment(InProject):
    __tablename__ = "experiments"

    task: Mapped[TaskName] = mapped_column(Text)
    plan: Mapped[Plan] = mapped_column(Json(Plan))
    note: Mapped[str] = mapped_column(default="")
    status: Mapped[Status] = mapped_column(Text, default="queued")
    error: Mapped[Message | None] = mapped_column(Json(Message))
    verdict: Mapped[Verdict | None] = mapped_column(Json(Verdict))
    findings: Mapped[dict[str, Any] | None] = mapped_column(Json(), deferred=True)  # Across the tables.
    # First splitting, then summing up.
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id"), index=True)

    job: Mapped[Job] = relationship()
    comparisons: Mapped[list["Comparison"]] = relationship(
        back_populates="experiment", order_by="Comparison.id", cascade="all, delete-orphan"
    )

    @property
    def runs(self) -> list["Run"]:
        return [run for comparison in self.comparisons for run in comparison.runs]

    @property
    def tables(self) -> list[Dataset]:
        """Those that it reads, test tables included, each once."""
        used = (table for each in self.comparisons for table in (each.dataset, each.test_dataset) if table)
        return list(dict.fromkeys(used))

    @property
    def candidates(self) -> list[Candidate]:
        return [run.candidate for run in self.comparisons[0].runs]


class Comparison(Record):
    """The part of an experiment that is on one table."""

    __tablename__ = "comparisons"

    experiment_id: Mapped[int] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), index=True)
    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    test_dataset_id: Mapped[int | None] = mapped_column(ForeignKey("datasets.id"), index=True)
    splits_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    notices: Mapped[list[Message]] = mapped_column(Json(list[Message]), default=list)
    conclusion: Mapped[Conclusion | None] = mapped_column(Json(Conclusion))
    # The conclusion's findings, kept apart because only the tabs need them.
    findings: Mapped[dict[str, Any] | None] = mapped_column(Json(), deferred=True)

    experiment: Mapped[Experiment] = relationship(back_populates="comparisons")
    dataset: Mapped[Dataset] = relationship(foreign_keys=dataset_id, lazy="joined")
    test_dataset: Mapped[Dataset | None] = relationship(foreign_keys=test_dataset_id)
    splits: Mapped[Blob | None] = relationship()
    runs: Mapped[list["Run"]] = relationship(
        back_populates="comparison", order_by="Run.position", cascade="all, delete-orphan"
    )


class Run(PartOfItem, Worked, Record):
    """One candidate on one table."""

    __tablename__ = "runs"

    comparison_id: Mapped[int] = mapped_column(ForeignKey("comparisons.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]  # The same for one candidate on every table of the experiment.
    candidate: Mapped[Candidate] = mapped_column(Json(Candidate))
    summary: Mapped[Summary | None] = mapped_column(Json(Summary))
    arrays_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    explanations: Mapped[list[Explanation] | None] = mapped_column(Json(list[Explanation]), deferred=True)
    provenance: Mapped[dict[str, Any] | None] = mapped_column(Json(), deferred=True)
    cluster_names: Mapped[dict[int, str] | None] = mapped_column(Json(dict[int, str]))

    comparison: Mapped[Comparison] = relationship(back_populates="runs")
    arrays: Mapped[Blob | None] = relationship()
    parts: Mapped[list["RunPart"]] = relationship(
        back_populates="run", order_by="RunPart.first", passive_deletes="all"
    )

    @property
    def is_spread(self) -> bool:
        return self.job.status in UNFINISHED and bool(self.job.attempt and self.parts)

    @property
    def status(self) -> Status:
        return "running" if self.is_spread else self.job.status

    @property
    def experiment(self) -> Experiment:
        return self.comparison.experiment

    @property
    def item(self) -> InProject:
        return self.experiment

    @property
    def is_baseline(self) -> bool:
        return self.candidate.entry.is_baseline

    def take_outcome(self, other: "Run") -> None:
        """End as that run did, with nothing computed."""
        self.job.status, self.job.error = other.status, other.job.error
        self.summary, self.explanations, self.provenance = other.summary, other.explanations, other.provenance
        self.arrays_id = other.arrays.id if other.arrays else None


@dataclass(frozen=True)
class Fold:
    """The outcome of one fold, but for its arrays."""

    summary: Summary
    explanations: Sequence[Explanation]


class RunPart(Worked, Record):
    """Some folds of a slow run, kept until the run ends."""

    __tablename__ = "run_parts"

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    first: Mapped[int]  # This and the next make a range of the splits' numbers.
    stop: Mapped[int]
    folds: Mapped[list[Fold] | None] = mapped_column(Json(list[Fold]), deferred=True)
    arrays_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)

    run: Mapped[Run] = relationship(back_populates="parts")
    arrays: Mapped[Blob | None] = relationship()
