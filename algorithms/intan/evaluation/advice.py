"""What to try on a table when the user has not said."""

from dataclasses import dataclass

from intan import catalogue
from intan.catalogue import Entry, MetaFeatures
from intan.evaluation.plan import Candidate, TaskName
from intan.messages import Message


@dataclass(frozen=True)
class Advice:
    entry: Entry
    reason: str | None  # Why it is ticked by default, if it is.
    objection: Message | None  # Why it cannot handle the table, if it cannot.


def proposed_task(shape: MetaFeatures) -> TaskName:
    return "classification" if shape.class_sizes else "clustering"


def advise(task: TaskName, shape: MetaFeatures) -> list[Advice]:
    """Every method of the task but its baseline, the recommended ones first."""
    advice = []
    for entry in catalogue.entries(task):
        if not entry.is_baseline:
            objection = entry.objection(shape)
            advice.append(Advice(entry, None if objection else entry.advice(shape), objection))
    return sorted(advice, key=lambda each: each.reason is None)


def default_candidates(task: TaskName, shape: MetaFeatures) -> list[Candidate]:
    return [Candidate(each.entry.key) for each in advise(task, shape) if each.reason]
