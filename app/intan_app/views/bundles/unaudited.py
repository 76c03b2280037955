"""Tables and splits that were made before there was an audit, made again so that their results still fit."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from intan.data import Audit, Data
from intan.evaluation import protocols
from intan.evaluation.plan import Plan
from intan.evaluation.splits import Splits, splits_digest
from intan.tables.options import ReadingOptions
from intan.tables.table import Table
from intan.tasks import TASKS


def table(options: ReadingOptions, read: Callable[[ReadingOptions], Table]) -> Table:
    """With the roles that names alone give. Like any such table, it is audited at its next comparison."""
    answers: dict[str, bool] = {}
    audited = read(options)
    while {each.key for each in audited.profile.findings or ()} - answers.keys() or audited.having("site"):
        answers |= {each.key: True for each in audited.profile.findings or ()}
        sites = {audited.columns[at].name: "feature" for at in audited.having("site")}
        options = options.model_copy(update={"answers": answers, "roles": (options.roles or {}) | sites})
        audited = read(options)
    audited.profile.findings = None
    audited.profile.options = audited.profile.options.model_copy(update={"answers": None})
    return audited


def without_guesses(options: ReadingOptions, guessed: Table) -> ReadingOptions:
    """The first release made none of these, so its tables often come out as they were without them."""
    off: dict[str, object] = {"column_gap_words": {}, "keep_all_rows": True, "skip_hidden_rows": False}
    if guessed.profile.shape.continuous and guessed.guessed_target:  # It took the next likeliest, or none.
        rivals = (name for warning in guessed.profile.warnings for name in warning.params.get("others", ()))
        off["target"] = next(rivals, "")
    noted = {notice.code: notice.params for notice in guessed.profile.notices}
    if "table_ambiguous_date" in noted:
        off["date_order"] = "day_first"
    if number := noted.get("table_ambiguous_number"):
        comma = guessed.profile.options.separator == ";" and "," in number["cell"]["params"]["word"]
        off["decimal"] = "," if comma else "."
    amounts = dict.fromkeys(noted.get("table_codes_as_categories", {}).get("names", ()), "numeric")
    given = options.model_dump(include=set(off), exclude_none=True)
    return options.model_copy(update=off | given | {"types": amounts | (options.types or {}) or None})


def splits(data: Data, plan: Plan, digest: str) -> Splits | None:
    """Those that have the digest, with or without repeats kept together, whichever class was positive."""
    task = TASKS[plan.task]
    if not plan.as_released or not task.supervised:
        return None
    for found in (Audit(), Audit(repeats=protocols.audited(data).repeats)):
        used = protocols.arranged(data, found, plan.protocol)
        made = task.engine.split(used, plan)
        for positive in (made.arrays["positive"], np.array([0]), np.array([1])):
            if splits_digest(arrays := {**made.arrays, "positive": positive}) == digest:
                return replace(
                    made, arrays=arrays, notices=[*protocols.explained(used, found, plan), *made.notices]
                )
    return None
