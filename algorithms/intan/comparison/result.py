"""What can be asked of a comparison, wherever it was carried out."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import pandas as pd
from rich.console import Console

from intan.evaluation.effects.found import Effects, Reasons
from intan.evaluation.plan import Decision
from intan.messages import Refusal, phrase
from intan.notices import Progress
from intan.plain import typed
from intan.results import exports, snapshot
from intan.results.analyses import AnalysisView, offered, on_offer
from intan.results.context import Context
from intan.results.report import notebook_html, report_html
from intan.results.schemas import ExperimentView, VerdictView
from intan.results.views import AnalysisKind

NO_SUCH_RUN = phrase("no_such_run", "No finished method is called {name:q}. Choose {names:orq}.")


class Predictor(Protocol):
    def predict(self, source: pd.DataFrame | str | PathLike[str]) -> pd.DataFrame: ...

    def reasons(self, source: pd.DataFrame | str | PathLike[str], row: int = 1) -> pd.DataFrame:
        """Each column's push on the answer for one row, from 1. Its ``attrs`` say from where, and to what."""

    def save(self, path: str | PathLike[str]) -> Path:
        """As ``.onnx``, ``.xlsx``, or ``.skops`` for ``intan.load_model``; ``.html`` is its card alone."""


def reasons_frame(found: Reasons) -> pd.DataFrame:
    frame = pd.DataFrame(found.items)
    frame.attrs = {"towards": found.towards, "usual": found.usual, "answer": found.answer}
    return frame


class ComparisonResult(ABC):
    """What ``compare`` found. In a notebook it draws its verdict, table and charts."""

    def __init__(self, experiment: snapshot.Experiment, *, progress: bool) -> None:
        self.experiment, self._progress = experiment, progress
        self._known_effects: dict[int, Effects] = {}

    @property
    def verdict(self) -> VerdictView:
        """Its ``kind`` and ``text``, the ``recommended`` run's id, and the ``headline`` figures."""
        verdict = ExperimentView.of(self.experiment).verdict
        assert verdict is not None
        return verdict

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method, as asked: its label, algorithm, each measure's mean, and any error."""
        view = ExperimentView.of(self.experiment)
        names = {table.dataset_id: table.name for table in view.tables}
        return pd.DataFrame(
            {
                **({"table": names[run.dataset_id]} if len(names) > 1 else {}),
                "label": run.label,
                "algorithm": run.algorithm,
                **{
                    key: float("nan") if score.mean is None else score.mean
                    for key, score in run.scores.items()
                },
                **({"error": run.error.text} if run.error else {}),
            }
            for run in view.results
        )

    @property
    def predictions(self) -> pd.DataFrame:
        """Each method's prediction for each row of the first table while that row was held out."""
        header, rows, _count = exports.sheet("predictions", Context.of(self.experiment))
        return pd.DataFrame(list(rows), columns=header)

    def report(self, path: str | PathLike[str]) -> Path:
        """Write the report, as one HTML file that needs no network."""
        Path(path).write_text(self._report(), "utf-8")
        return Path(path)

    def model(self, method: str | None = None, *, decision: Decision = None) -> Predictor:
        """The method with this label or key, by default the recommended one, fitted on the first table.

        ``decision``, such as ``{"sensitivity": 0.9}``, replaces the plan's.
        """
        return self._model(Context.of(self.experiment), self._fittable(method), decision)

    def effects(self, method: str | None = None) -> pd.DataFrame:
        """Each column's importance and direction, for a method as in ``model``. The report then has them."""
        return pd.DataFrame(
            {"column": each.column, **vars(each.importance), "direction": each.direction, "twins": each.twins}
            for each in self._effects(method).items
        ).rename(columns={"mean": "importance"})

    def coefficients(self, method: str | None = None) -> pd.DataFrame:
        """A linear method's, in the table's units. Those of a logistic model are the logs of odds ratios."""
        linear = self._effects(method).linear
        return pd.DataFrame(linear.terms if linear else [])

    def _effects(self, method: str | None) -> Effects:
        run = self._fittable(method)
        if run.id not in self._known_effects:
            kind = offered(Context.of(self.experiment), run, "effects")
            self._known_effects[run.id] = typed(Effects, self._analysed(kind, run, {}).results[0])
        return self._known_effects[run.id]

    def _fittable(self, method: str | None) -> snapshot.Run:
        context = Context.of(self.experiment)
        labels = {run.id: context.label(run.id) for run in context.finished}
        named = [run for run in context.finished if method in (None, labels[run.id], run.candidate.algorithm)]
        if not named:
            raise Refusal(NO_SUCH_RUN(name=method, names=list(labels.values())))
        named.sort(key=lambda run: (run.is_baseline, run.id != self.verdict.recommended))
        run = min(named, key=lambda run: context.task.no_model(run.candidate) is not None)
        if objection := context.task.no_model(run.candidate):
            raise Refusal(objection)
        return run

    def analysis_kind(self, key: str) -> tuple[AnalysisKind, snapshot.Run | None]:
        """With the best run that it applies to, or ``None`` if it takes the whole comparison."""
        context = Context.of(self.experiment)
        run = next((run for run in (None, *context.runs) if key in on_offer(context, run)), None)
        return offered(context, run, key), run

    def analyse(self, key: str, **params: Any) -> AnalysisView:
        """Run a further analysis, such as ``permutation``, on the first table. The report then shows it."""
        return self._analysed(*self.analysis_kind(key), params)

    @abstractmethod
    def _analysed(
        self, kind: AnalysisKind, run: snapshot.Run | None, params: dict[str, Any]
    ) -> AnalysisView: ...

    @abstractmethod
    def _model(self, context: Context, run: snapshot.Run, decision: Decision) -> Predictor: ...

    def _report(self) -> str:
        return report_html(self.experiment)

    def __repr__(self) -> str:
        verdict = "\n".join([self.verdict.text, *self.verdict.footnotes, *map(str, self.verdict.headline)])
        return f"{verdict}\n\n{self.scores.round(3).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return notebook_html(self.experiment)


@contextmanager
def progress_line(title: str, *, shown: bool) -> Iterator[Progress]:
    """Plain text, since a notebook would need widgets for more."""
    console = Console(stderr=True)
    stream = sys.stdout if console.is_jupyter else sys.stderr
    last = ""

    def show(line: str) -> None:
        nonlocal last
        if shown and (console.is_jupyter or console.is_terminal) and line != last:
            print(f"\r{line:{len(last)}}", end="" if line else "\r", file=stream, flush=True)
            last = line

    try:
        yield lambda done, total: show(f"{title} {'█' * (30 * done // total):░<30} {done / total:.0%}")
    finally:
        show("")
