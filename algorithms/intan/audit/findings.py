"""Run every check on a table, and give the columns the roles that follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.audit.formulas import formulas
from intan.audit.giveaways import giveaways, predicts
from intan.audit.hindsight import are_preselected, encoded_columns
from intan.audit.identity import batch_column, is_confounded, naming_column, numberings
from intan.audit.locality import LIKELY, SURE, loose_twins
from intan.audit.order import order_of
from intan.audit.oversampling import made_up_rows
from intan.audit.repeats import repeated_rows
from intan.audit.sheet import Measurements, Sheet, codes_of, crossed
from intan.data import UNLABELLED, Audit, Finding, FindingCode


def audit(sheet: Sheet, answers: Mapping[str, bool] | None = None) -> Audit:
    """``answers`` holds the user's, by a finding's key. Yes dismisses the finding."""
    auditor = _Auditor(sheet, answers or {})
    with np.errstate(all="ignore"):  # A sign that overflows is not shown.
        if not sheet.derived:
            auditor.find_ids()
            auditor.find_site()
        auditor.find_group()
        made_up = auditor.find_made_up()
        repeats = auditor.find_repeats(made_up)
        units = sheet.groups if repeats is None else repeats
        if sheet.classes > 1 and not sheet.derived:
            auditor.find_batch()
            auditor.find_giveaways(units)
        order = auditor.find_order(units, made_up)
        if made_up is None and (sets := auditor.find_loose_twins(units)) is not None:
            repeats = sets
    return Audit(auditor.findings, repeats, order, made_up)


@dataclass
class _Auditor:
    sheet: Sheet
    answers: Mapping[str, bool]
    findings: list[Finding] = field(default_factory=list)
    suspects: set[int] = field(default_factory=set)  # Whatever role the user gave them.
    _measured: Measurements | None = None

    @property
    def measured(self) -> Measurements:
        self._measured = self._measured or self.sheet.measurements(self.suspects)
        return self._measured.only(~np.isin(self._measured.columns, list(self.suspects)))

    def note(self, code: FindingCode, columns: list[int], role: str | None = None) -> bool:
        """Record a finding and give its columns the role, unless the user has dismissed it."""
        sheet = self.sheet
        names = [sheet.names[at] for at in columns]
        answer = self.answers.get(Finding(code, names).key)
        if answer:
            return False
        heeded = True
        if role:
            self.suspects.update(columns)
            last = set(sheet.having("feature")) <= set(columns)
            taken = sheet.having(role) or (role == "group" and sheet.ungrouped)
            for at in columns:
                if at not in sheet.fixed and not last and sheet.roles[at] != role:
                    sheet.roles[at] = "ignored" if taken else role
            roles = {sheet.roles[at] for at in columns}
            heeded = "feature" not in roles and (role != "group" or roles == {"group"})
        self.findings.append(Finding(code, names, heeded, confirmed=answer is False))
        return True

    def hinted(self, hint: str) -> list[int]:
        return [at for at, its in self.sheet.hints.items() if its == hint]

    def find_ids(self) -> None:
        sheet = self.sheet
        found = {at: sure for at, sure in numberings(sheet) if sheet.hints.get(at) != "quantity"}
        found |= {at: True for at in self.hinted("id") if sheet.roles[at] == "feature"}
        for at, sure in found.items():
            matters = not sure and sheet.classes > 1 and predicts(sheet, at)
            self.note("numbering" if matters else "id", [at], "id")

    def find_site(self) -> None:
        sheet = self.sheet
        named = [at for at in self.hinted("site") if sheet.roles[at] == "feature"]
        for at in sheet.having("site") + named:
            rows = sheet.labelled[~np.isnan(sheet.cells[sheet.labelled, at])]
            counts = crossed(codes_of(sheet.cells[rows, at]), sheet.labels[rows]) if len(rows) else None
            if at not in sheet.fixed and len(sheet.having("feature")) > 1:
                sheet.roles[at] = "ignored" if sheet.having("site") else "site"
            self.suspects.add(at)
            if counts is not None and is_confounded(counts):
                self.note("site", [at], sheet.roles[at])

    def find_group(self) -> None:
        sheet = self.sheet
        if sheet.groups is not None:
            self.note("group" if sheet.having("group") else "repeats", sheet.having("group"))
            return
        at = next(iter(self.hinted("group")), None)
        if at is None and sheet.classes > 1 and not sheet.derived:
            at = naming_column(sheet, self.measured)
        if at is not None and at not in self.suspects:
            self.note("group", [at], "group")
            if sheet.roles[at] == "group":
                sheet.groups = np.unique(sheet.cells[:, at], return_inverse=True, equal_nan=False)[1]

    def find_batch(self) -> None:
        if not self.sheet.having("site") and self.sheet.groups is None:
            at = batch_column(self.sheet, self.measured)
            if at is not None and at not in self.suspects:
                self.note("batch", [at], "site")

    def find_giveaways(self, units: Ints | None) -> None:
        sheet = self.sheet
        for code, columns in giveaways(sheet, units) if sheet.values is None else formulas(sheet, units):
            if self.suspects.isdisjoint(columns):
                self.note(code, columns, "ignored")
        for at in encoded_columns(sheet):
            if at not in self.suspects:
                self.note("encoded", [at], "ignored")
        for at in self.hinted("follow_up"):
            if sheet.roles[at] == "feature" and at not in self.suspects and predicts(sheet, at):
                self.note("follow_up", [at], "ignored")
        if are_preselected(sheet, self.measured):
            self.note("preselected", [])

    def find_made_up(self) -> Mask | None:
        may_be = not self.sheet.derived and self.sheet.values is None  # Only classes are oversampled.
        made_up = made_up_rows(self.sheet, self.measured) if may_be else None
        return made_up if made_up is not None and self.note("oversampled", []) else None

    def find_repeats(self, made_up: Mask | None) -> Ints | None:
        sheet, measured, rows = self.sheet, self.measured, np.arange(len(self.sheet.cells))
        real = rows if made_up is None else rows[~made_up]
        if made_up is not None:
            sheet, measured = sheet.subset(real), replace(measured, X=measured.X[real])
        found = repeated_rows(sheet, measured) if len(measured.columns) else None
        if found is None or not self.note("copies" if found[1] else "repeats", []):
            return None
        sets = rows + len(rows)
        sets[real] = found[0]
        return codes_of(sets)

    def find_loose_twins(self, units: Ints | None) -> Ints | None:
        """Last, since a series and a give-away also make the nearest rows share a target."""
        if self.sheet.classes < 2 or any(each.code == "order" for each in self.findings):
            return None
        bar = LIKELY if any(each.code == "repeats" for each in self.findings) else SURE
        sets = loose_twins(self.sheet, self.measured, units, bar)
        return sets if sets is not None and self.note("local", []) else None

    def find_order(self, units: Ints | None, made_up: Mask | None) -> Floats | None:
        sheet = self.sheet
        if sheet.derived:
            return None
        if made_up is not None:  # They stand in the order of their making.
            sheet = replace(sheet, labels=np.where(made_up, UNLABELLED, sheet.labels))
        order = order_of(sheet, self.measured, units)
        by = [] if order.column is None else [order.column]
        if order.matters and self.note("order", by) and order.confounded:
            self.note("sequence", by)
        return order.ranks if by else None
