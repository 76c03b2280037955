"""How the audit's findings decide the splits: which rows stay together, apart or out."""

from dataclasses import replace

import numpy as np

from intan.audit.findings import audit
from intan.audit.repeats import joined, repeated_rows
from intan.audit.sheet import Sheet
from intan.data import Audit, Data
from intan.evaluation.doubts import CHOSEN
from intan.evaluation.partitions import block_folds, units_by_class
from intan.evaluation.plan import Plan, Validation
from intan.messages import Message, counted, phrase

ENOUGH_SITES = 5  # For each class, to hold sites out by turns and still test a claim.
SETTLED_BY_A_TEST_TABLE = ("order", "sequence", "copies", "repeats", "local", "preselected")

COPIES_KEPT_TOGETHER = counted(
    "copies_kept_together",
    "{count} row is an exact copy of another. Copies are kept together, so none is tested on its twin.",
    "{count} rows are exact copies of others. Copies are kept together, so none is tested on its twin.",
)
TWINS_KEPT_TOGETHER = counted(
    "twins_kept_together",
    "The rows ({rows}) look like repeated measurements of {count} object, so nearly equal rows are kept "
    "together. If you know the objects, name a group column.",
    "The rows ({rows}) look like repeated measurements of {count} objects, so nearly equal rows are kept "
    "together. If you know the objects, name a group column.",
)
NEAR_KEPT_TOGETHER = phrase(
    "near_kept_together",
    "Near rows of a class are kept together. That is a strict test, in which noise scores below chance. "
    "If you know the objects, name a group column.",
)
AT_RANDOM = phrase(
    "protocol_at_random", "Rows were split into folds at random, since no repeats or order tie them together."
)
BY_GROUP = phrase(
    "protocol_by_group",
    "Each group was kept whole in one fold, since the rows of one object resemble each other.",
)
BY_SITE = phrase(
    "protocol_by_site", "Each value of {name:q} was held out whole, since it goes with the class."
)
IN_BLOCKS = phrase(
    "protocol_in_blocks",
    "Rows were tested in unbroken stretches, since neighbouring rows are so alike that shuffling would "
    "flatter every method.",
)


def audited(data: Data) -> Audit:
    """The table's own audit, extended to the rows of its test table."""
    if data.test is None:
        return data.audit or audit(Sheet.of(data))
    own = ~data.test
    groups = None if data.groups is None else data.groups[own]
    values = None if data.values is None else data.values[own]
    training = replace(data, X=data.X[own], y=data.labels[own], groups=groups, values=values)
    found = data.audit or audit(Sheet.of(training))
    findings = [each for each in found.findings if each.code not in SETTLED_BY_A_TEST_TABLE]
    if data.sites is not None and not np.isin(data.sites[data.test], data.sites[own]).any():
        findings = [each for each in findings if each.code != "site"]
    sheet = Sheet.of(data)
    repeats = repeated_rows(sheet, sheet.measurements())
    return replace(
        found,
        findings=findings,
        repeats=repeats[0] if repeats else None,
        order=None,
        made_up=None if found.made_up is None else np.pad(found.made_up, (0, int(data.test.sum()))),
    )


def arranged(data: Data, found: Audit, protocol: Validation | None) -> Data:
    """With the groups, order and exclusions that the protocol heeds. ``None`` is the audit's own choice."""
    if protocol == "plain_kfold":
        return replace(data, groups=None)
    data = replace(
        data, groups=data.groups if found.repeats is None else found.repeats, excluded=found.made_up
    )
    rows = data.scored_rows
    site = found.found("site", "batch")
    if site and site.heeded and data.sites is not None and protocol not in ("test_table", "time"):
        sites = data.sites + 1 if data.groups is None else joined(data.sites, data.groups)
        units = units_by_class(data.labels[rows], sites[rows])
        if units[units > 0].min() >= (2 if site.confirmed else ENOUGH_SITES):
            data = replace(data, groups=sites)
    order = np.arange(len(data.X), dtype=np.float64) if found.order is None else found.order
    if protocol is None and found.found("order"):
        groups = None if data.groups is None else data.groups[rows]
        protocol = None if block_folds(data.labels[rows], groups, order[rows], 2, 1) is None else "blocks"
    return replace(data, order=order) if protocol in ("blocks", "time") else data


def explained(data: Data, found: Audit, plan: Plan) -> list[Message]:
    """What was done for the findings, given the ``arranged`` table."""
    notices = []
    if found.repeats is not None and plan.protocol != "plain_kfold":
        rows, sets = len(found.repeats), found.repeats.max() + 1
        first_rows = np.unique(found.repeats, return_index=True)[1]
        exact = np.array_equal(data.X[first_rows[found.repeats], :50], data.X[:, :50], equal_nan=True)
        twins = NEAR_KEPT_TOGETHER() if found.found("local") else TWINS_KEPT_TOGETHER(rows=rows, count=sets)
        notices.append(COPIES_KEPT_TOGETHER(count=rows - sets) if exact else twins)
    if plan.protocol is None:
        site = found.found("site", "batch")
        reason = AT_RANDOM() if data.groups is None else BY_GROUP()
        if data.order is not None:
            reason = IN_BLOCKS()
        elif site and data.holds_sites_out:
            reason = BY_SITE(name=site.columns[0])
        notices.append(CHOSEN(reason=reason, protocol="kfold" if data.order is None else "blocks"))
    return notices
