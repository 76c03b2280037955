"""Which findings the splits and roles leave open, and what the quick method makes of each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from intan.arrays import Floats
from intan.audit.sheet import codes_of
from intan.data import Audit, Data, Finding
from intan.evaluation import doubts
from intan.evaluation.plan import Plan
from intan.evaluation.probe import Probe
from intan.evaluation.protocols import arranged
from intan.messages import Message
from intan.tables.table import group_codes

FEW_REPEATS = 0.02  # Such a share of the rows moves no score.


def notes(table: Data, used: Data, found: Audit, plan: Plan) -> list[Message]:
    """What the verdict must say. ``used`` is the table as the plan's splits arrange it."""
    weigher = _Weigher(table, used, found, plan)
    raised = [weigher.weigh(finding) for finding in found.findings]
    probe = weigher.probe
    if probe.splits and used.sequences is None and (features := probe.mainstay()):
        names, rest = [used.feature_names[at] for at in features], probe.score(without=features)
        raised.append(doubts.RESTS_ON(names=names, count=len(names), whole=probe.score(), rest=rest))
    return [note for note in raised if note]


@dataclass
class _Weigher:
    table: Data
    used: Data
    found: Audit
    plan: Plan

    @cached_property
    def probe(self) -> Probe:
        return Probe.of(self.used, self.plan.seed)

    @cached_property
    def careful(self) -> Probe:
        """On the splits that the audit would choose."""
        return Probe.of(arranged(self.table, self.found, None), self.plan.seed)

    def weigh(self, finding: Finding) -> Message | None:
        match finding.code:
            case "copies" | "repeats":
                return self._repeats(finding)
            case "order" if self.used.order is None:
                return doubts.raised(finding, _scores(self.probe, self.careful), heeded=False)
            case "order":
                return None
            case "sequence":
                return self._sequence(finding)
            case "oversampled":
                return self._rows(finding, heeded=self.used.excluded is not None)
            case "local":
                return self._rows(finding, heeded=self.used.groups is not None)
            case "preselected":
                return doubts.raised(finding, None, heeded=True, if_claimed=True)
            case "group":
                return self._group(finding)
            case "site" | "batch" if finding.heeded and (finding.code == "site" or finding.confirmed):
                return self._site(finding)
            case _:
                return self._columns(finding)

    def _repeats(self, finding: Finding) -> Message | None:
        sets = self.table.groups if self.found.repeats is None else self.found.repeats
        if sets is None or self.used.groups is not None or sets.max() > (1 - FEW_REPEATS) * len(sets):
            return None
        return doubts.raised(finding, _scores(self.probe, self.careful), heeded=False)

    def _sequence(self, finding: Finding) -> Message:
        """So few spells may prove nothing even by a perfect score, which is still not "no signal"."""
        probe = self.probe
        high = not self.used.numeric and bool(probe.splits) and probe.score() > (1 + probe.chance) / 2
        return doubts.raised(finding, None, heeded=True, if_claimed=True, despite_no_signal=high)

    def _rows(self, finding: Finding, *, heeded: bool) -> Message | None:
        if heeded and finding.confirmed:
            return None
        return doubts.raised(
            finding, _scores(Probe.of(self.table, self.plan.seed), self.careful), heeded=heeded
        )

    def _group(self, finding: Finding) -> Message | None:
        if finding.heeded and self.used.groups is not None:
            return None
        groups = group_codes(self._cells(finding.columns[0]))
        careful = Probe.of(replace(self.used, groups=groups), self.plan.seed)
        return doubts.raised(finding, _scores(self.probe, careful, self._features(finding)), heeded=False)

    def _site(self, finding: Finding) -> Message | None:
        if self.used.holds_sites_out or not self.probe.splits:
            return None
        within = self.probe.within(codes_of(self._cells(finding.columns[0])))
        return doubts.about_site(finding, self.probe.score(), self.probe.chance, within)

    def _columns(self, finding: Finding) -> Message | None:
        if finding.heeded and (finding.code == "id" or finding.confirmed):
            return None
        added = [self._cells(name) for name in finding.columns if name not in self.used.feature_names]
        scores = None
        if self.probe.splits:
            scores = self.probe.score(added=added), self.probe.score(without=self._features(finding))
        return doubts.raised(finding, scores, heeded=finding.heeded)

    def _features(self, finding: Finding) -> list[int]:
        return [at for at, name in enumerate(self.used.feature_names) if name in finding.columns]

    def _cells(self, name: str) -> Floats:
        if name in self.used.feature_names:
            return self.used.X[:, list(self.used.feature_names).index(name)]
        cells = self.found.suspects[name]  # A test table's rows have none.
        return np.pad(cells, (0, len(self.used.X) - len(cells)), constant_values=np.nan)


def _scores(flattered: Probe, careful: Probe, without: list[int] | None = None) -> doubts.Scores:
    return (
        (flattered.score(), careful.score(without=without or ()))
        if flattered.splits and careful.splits
        else None
    )
