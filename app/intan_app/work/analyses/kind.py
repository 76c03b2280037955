"""What declares a kind of analysis, and what its computation is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from intan.catalogue.parameters import Parameter
from intan.data import Data
from intan.discovery import modules_in
from intan.evaluation.plan import Plan
from intan.evaluation.results import Result
from intan.evaluation.splits import Splits
from intan.notices import Progress
from intan.results.panels import Panel
from intan_app.work.analyses.models import Analysis
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run


@dataclass(frozen=True)
class Material:
    data: Data
    plan: Plan
    splits: Splits
    results: Sequence[Result]  # Only the one run's, for an analysis of a run.
    params: Mapping[str, Any]
    part: int
    parts: int
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class AnalysisKind:
    key: str
    title: str  # This and the next two are marked with N_.
    description: str
    button: str
    applies: Callable[[Context, Run | None], bool]  # To that run, or with None to the whole comparison.
    compute: str  # "module:function" from Material to one part's result, a dataclass or plain data.
    show: Callable[[Context, Analysis], Sequence[Panel]]  # Once every part has its ``result``.
    parameters: Callable[[Context], Sequence[Parameter]] = lambda context: ()
    parts: Callable[[Context, Mapping[str, Any]], int] = lambda context, params: 1
    shown: int | None = None  # The parameters after so many are folded away.


@cache
def kinds() -> dict[str, AnalysisKind]:
    return {module.KIND.key: module.KIND for module in modules_in("intan_app.work.analyses.kinds")}
