"""What a task declares in order to be shown: its tabs, analyses, exports and methods paragraph."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from intan.catalogue.parameters import Parameter
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result
from intan.evaluation.task import Task
from intan.messages import N_, Message, Refusal, phrase
from intan.notices import Progress
from intan.results.context import Context
from intan.results.panels import Panel
from intan.results.run_context import RunContext
from intan.results.snapshot import Analysis, Run
from intan.tables.export import Rows

FIELD_UNKNOWN = phrase("field_unknown", "{field:q} is not a known setting.")

InView = TypeVar("InView", Context, RunContext)
Sheet = tuple[list[str], Rows, int]  # The header, the rows and their number.


@dataclass(frozen=True)
class Tab(Generic[InView]):
    key: str
    title: str  # Marked with N_, as are all the texts below.
    build: Callable[[InView], Sequence[Panel]]
    applies: Callable[[InView], object] = lambda context: True
    across_tables: bool = False  # The same whichever table is in view.


@dataclass(frozen=True)
class AnalysisInput:
    """What one part of an analysis is computed from."""

    resampling: Resampling
    results: Sequence[Result]  # Only the one run's, for an analysis of a run.
    params: Mapping[str, Any]
    part: int
    parts: int
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class AnalysisKind:
    key: str
    title: str
    description: str
    button: str
    # To that run, or with None to the whole comparison.
    applies: Callable[[Context, Run | None], bool] = lambda context, run: run is None
    compute: str  # "module:function" from AnalysisInput to one part's result, a dataclass or plain data.
    show: Callable[[Context, Analysis], Sequence[Panel]]
    parameters: Callable[[Context], Sequence[Parameter]] = lambda context: ()
    parts: Callable[[Context, Mapping[str, Any]], int] = lambda context, params: 1
    shown: int | None = None  # The parameters after so many are folded away.

    def checked(self, context: Context, params: Mapping[str, Any]) -> dict[str, Any]:
        declared = {parameter.name: parameter for parameter in self.parameters(context)}
        try:
            for name in params.keys() - declared.keys():
                raise Refusal(FIELD_UNKNOWN(field=name), name)
            return {name: each.checked(params.get(name, each.default)) for name, each in declared.items()}
        except Refusal as refusal:
            raise Refusal(refusal.message, f"params.{refusal.field}") from None


@dataclass(frozen=True, kw_only=True)
class Export:
    """The user's table with what the methods found, or another file for people to read."""

    route: str
    description: str  # For the API's reference.
    name: str = "{name}"  # Of the file, given the experiment's.
    runs: Callable[[Context], list[Run]] = lambda context: context.finished  # Best first.
    of_best: bool = False  # It takes only the first of them.
    nothing: Callable[[], Message]  # Says why there are none.
    sheet: Callable[[Context, Sequence[Run]], Sheet]


@dataclass(frozen=True, kw_only=True)
class Views:
    tabs: Sequence[Tab[Context]]
    run_tabs: Sequence[Tab[RunContext]]
    paragraph: Callable[[list[Context]], Iterator[str]]  # How it was judged, given the tables with results.
    run_context: type[RunContext] = RunContext
    analyses: Sequence[AnalysisKind] = ()
    sheets: Mapping[str, Callable[[Context], Sheet]] = field(default_factory=dict)  # Besides the scores.
    exports: Sequence[Export] = ()
    # The title and meaning of ``Summary.model_size``.
    model_size: tuple[str, str] = (N_("Model size"), N_("How many prototypes the method keeps, on average."))


def views_of(task: Task) -> Views:
    views: Views = resolve_name(task.views)
    return views


def tabs_of(context: Context) -> list[Tab[Context]]:
    """Tabs appear once the experiment is summed up. A table on which no run finished has none of its own."""
    tabs = views_of(context.task).tabs if context.comparison.conclusion else []
    return [tab for tab in tabs if (context.finished or tab.across_tables) and tab.applies(context)]


def run_in_view(context: Context, run_id: int) -> RunContext:
    return views_of(context.task).run_context(context, context.run(run_id))


def run_tabs_of(context: RunContext) -> list[Tab[RunContext]]:
    tabs = views_of(context.comparison.task).run_tabs
    return [tab for tab in tabs if context.run.status == "done" and tab.applies(context)]
