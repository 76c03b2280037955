"""A comparison carried out on this machine, and what can be asked of it afterwards."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
from rich.console import Console

from intan.comparison.parallel import Cores, LocalRun, run_all
from intan.evaluation.checks import about_table, check_some_finished
from intan.evaluation.doubts import doubting_all
from intan.evaluation.fitted import FittedModel, answer
from intan.evaluation.many_tables import conclude_many
from intan.evaluation.plan import Candidate, Decision, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result, library_versions
from intan.evaluation.task import Task
from intan.i18n import _
from intan.messages import Message, Refusal, phrase
from intan.notices import Progress, notify, unwatched
from intan.plain import plain
from intan.results import exports, snapshot
from intan.results.analyses import AnalysisView, offered, on_offer
from intan.results.context import Context
from intan.results.report import notebook_html, report_html
from intan.results.schemas import ExperimentView, VerdictView
from intan.results.views import AnalysisInput, AnalysisKind
from intan.tables.held_out import data_with_notices
from intan.tables.new_rows import new_rows
from intan.tables.table import Table

NO_SUCH_RUN = phrase("no_such_run", "No finished method is called {name:q}. Choose {names:orq}.")


class ComparisonResult:
    """What ``compare`` found. In a notebook it draws its verdict, table and charts."""

    def __init__(
        self,
        task: Task,
        plan: Plan,
        tables: Sequence[Table],
        tests: Sequence[Table],
        candidates: Sequence[Candidate],
        cores: Cores,
        remarks: Sequence[Message] = (),
        *,
        progress: bool,
    ) -> None:
        self._cores, self._progress = cores, progress
        self._runs: list[LocalRun] = []  # A run's id is its place here, from 1.
        resamplings = []
        for table, test in zip_longest(tables, tests):
            with about_table(table.name, len(tables)):
                data, notices = data_with_notices(
                    table, test, test.name if test else "", numeric=task.numeric
                )
                splits = task.split(data, plan)
            resamplings.append(
                task.resampling(data, plan, replace(splits, notices=[*remarks, *notices, *splits.notices]))
            )
            self._runs += [LocalRun(resamplings[-1], candidate) for candidate in candidates]
        with _progress_line(_("Comparing"), shown=progress) as report:
            run_all(task, self._runs, cores, report)
        check_some_finished([(run.candidate, run.error, run.outcome is not None) for run in self._runs])
        datasets = [
            snapshot.Dataset(id=id, name=each.name, profile=each.profile, load_table=partial(_same, each))
            for id, each in enumerate([*tables, *tests], 1)
        ]
        comparisons = [
            self._concluded(task, resampling, datasets[at], datasets[len(tables) + at] if tests else None)
            for at, resampling in enumerate(resamplings)
        ]
        conclusions = [each.conclusion for each in comparisons if each.conclusion]
        summaries = [[run.summary for run in each.runs] for each in comparisons]
        run_ids = [[run.id for run in each.runs] for each in comparisons]
        overall = (
            conclude_many(task, plan, candidates, summaries, [each.chance for each in conclusions], run_ids)
            if tables[1:]
            else None
        )
        named = [(table.name, each.verdict) for table, each in zip(tables, conclusions, strict=True)]
        self.experiment = snapshot.Experiment(
            name=", ".join(table.name for table in tables),
            task=task,
            plan=plan,
            comparisons=comparisons,
            verdict=doubting_all(overall.verdict, named) if overall else conclusions[0].verdict,
            load_findings=partial(plain, {"tables": overall} if overall else {}),
        )

    def _concluded(
        self, task: Task, resampling: Resampling, dataset: snapshot.Dataset, test: snapshot.Dataset | None
    ) -> snapshot.Comparison:
        own = {id: run for id, run in enumerate(self._runs, 1) if run.resampling is resampling}
        results = [self._result(id) for id, run in own.items() if run.outcome]
        failed = [run.candidate for run in own.values() if run.error]
        conclusion = task.conclude(resampling.data, resampling.plan, resampling.splits, results, failed)
        return snapshot.Comparison(
            dataset=dataset,
            test_dataset=test,
            runs=[_shown(run, id, position) for position, (id, run) in enumerate(own.items())],
            conclusion=conclusion,
            notices=resampling.splits.notices,
            load_splits=partial(_same, resampling.splits),
            load_findings=partial(_same, plain(conclusion.findings)),
        )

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
        """What each method said of each row of the first table while that row was held out."""
        header, rows, _count = exports.sheet("predictions", Context.of(self.experiment))
        return pd.DataFrame(list(rows), columns=header)

    def report(self, path: str | PathLike[str]) -> Path:
        """Write the report, as one HTML file that needs no network."""
        Path(path).write_text(report_html(self.experiment), "utf-8")
        return Path(path)

    def model(self, method: str | None = None, *, decision: Decision = None) -> "Model":
        """The method with this label or key, by default the recommended one, fitted on the first table.

        ``decision``, such as ``{"sensitivity": 0.9}``, replaces the plan's.
        """
        context = Context.of(self.experiment)
        labels = {run.id: context.label(run.id) for run in context.finished}
        named = [run for run in context.finished if method in (None, labels[run.id], run.candidate.algorithm)]
        if not named:
            raise Refusal(NO_SUCH_RUN(name=method, names=list(labels.values())))
        named.sort(key=lambda run: (run.is_baseline, run.id != self.verdict.recommended))
        run = min(named, key=lambda run: context.task.no_model(run.candidate) is not None)
        if objection := context.task.no_model(run.candidate):
            raise Refusal(objection)
        resampling, revision = self._runs[run.id - 1].resampling, run.candidate.entry.revision
        if decision:
            resampling = replace(resampling, plan=replace(resampling.plan, decision=decision))
            context.task.check_decision(resampling.plan, context.profile.shape)
        return Model(context.task.engine.fit_model(resampling, self._result(run.id), revision), context.table)

    def analysis_kind(self, key: str) -> tuple[AnalysisKind, snapshot.Run | None]:
        """With the best run that it applies to, or ``None`` if it takes the whole comparison."""
        context = Context.of(self.experiment)
        run = next((run for run in (None, *context.runs) if key in on_offer(context, run)), None)
        return offered(context, run, key), run

    def analyse(self, key: str, **params: Any) -> AnalysisView:
        """Run a further analysis, such as ``permutation``, on the first table. The report then shows it."""
        context, (kind, run) = Context.of(self.experiment), self.analysis_kind(key)
        params, ids = (
            kind.checked(context, params),
            [each.id for each in ([run] if run else context.finished)],
        )
        resampling, parts = self._runs[0].resampling, kind.parts(context, params)
        given = resampling.data, resampling.plan, resampling.splits, list(map(self._result, ids)), params
        calls = (
            (part, partial(resolve_name(kind.compute), AnalysisInput(*given, part, parts, unwatched)))
            for part in range(parts)
        )
        found = {}
        with _progress_line(_("Analysing"), shown=self._progress) as report:
            for part, result in self._cores.map(
                calls, here=any(each.candidate.own_algorithms for each in self._runs)
            ):
                if isinstance(result, Message):
                    raise Refusal(result)
                found[part] = plain(result)
                report(len(found), parts)
        results = partial(_same, [found[part] for part in range(parts)])
        analysis = snapshot.Analysis(
            id=1, kind=key, params=params, run_ids=ids, run_id=run.id if run else None, load_results=results
        )
        earlier = context.comparison.load_analyses
        context.comparison.load_analyses = lambda *asked: (
            [analysis] if asked == (key, analysis.run_id) else earlier(*asked)
        )
        return AnalysisView.of(context, analysis)

    def _result(self, id: int) -> Result:
        run = self._runs[id - 1]
        assert run.outcome is not None
        return Result(id, run.candidate, run.outcome)

    def __repr__(self) -> str:
        verdict = "\n".join([self.verdict.text, *map(str, self.verdict.headline)])
        return f"{verdict}\n\n{self.scores.round(3).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return notebook_html(self.experiment)


class Model:
    """A method fitted on a whole table."""

    def __init__(self, fitted: FittedModel, training: Table) -> None:
        self.fitted, self.training = fitted, training

    def predict(self, source: pd.DataFrame | str | PathLike[str], **options: Any) -> pd.DataFrame:
        """An answer for each row of a frame or a file. Columns match by name; ``options`` are for reading."""
        answers, notices = answer(self.fitted, new_rows(source, self.training, **options), self.training)
        for notice in notices:
            notify(notice)
        index = source.index if isinstance(source, pd.DataFrame) else None
        return pd.DataFrame(answers.flat(), index=index)


def _same(value: Any) -> Any:
    return value


def _shown(run: LocalRun, id: int, position: int) -> snapshot.Run:
    shown = snapshot.Run(id=id, position=position, candidate=run.candidate, status="failed", error=run.error)
    if outcome := run.outcome:
        shown.status, shown.summary = "done", outcome.summary
        shown.load_arrays, shown.load_explanations = lambda: outcome.arrays, lambda: outcome.explanations
        shown.load_provenance = lambda: {"versions": library_versions()}
    return shown


@contextmanager
def _progress_line(title: str, *, shown: bool) -> Iterator[Progress]:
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
