"""A comparison carried out on this machine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from intan.comparison.parallel import Cores, LocalRun, run_all
from intan.comparison.result import ComparisonResult, progress_line, reasons_frame
from intan.evaluation.checks import about_table, check_some_finished
from intan.evaluation.effects.reasons import reasons
from intan.evaluation.fitted import FittedModel, answer
from intan.evaluation.many_tables import sum_up
from intan.evaluation.plan import Candidate, Decision, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result, library_versions
from intan.evaluation.task import Task
from intan.i18n import _
from intan.messages import Message, Refusal
from intan.notices import notify, unwatched
from intan.plain import plain
from intan.portable.kinds import file_kind
from intan.results import snapshot
from intan.results.analyses import AnalysisView
from intan.results.context import Context
from intan.results.views import AnalysisInput, AnalysisKind
from intan.tables.held_out import data_with_notices
from intan.tables.new_rows import new_rows
from intan.tables.table import Table


class LocalResult(ComparisonResult):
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
        self._cores = cores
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
        with progress_line(_("Comparing"), shown=progress) as report:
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
        conclusions = [(each.dataset.name, each.conclusion) for each in comparisons if each.conclusion]
        verdict, findings = sum_up(task, plan, conclusions, [each.runs for each in comparisons])
        experiment = snapshot.Experiment(
            name=", ".join(table.name for table in tables),
            task=task,
            plan=plan,
            comparisons=comparisons,
            verdict=verdict,
            load_findings=partial(plain, findings),
        )
        super().__init__(experiment, progress=progress)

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

    def _model(self, context: Context, run: snapshot.Run, decision: Decision) -> "Model":
        return fitted_here(context, self._runs[run.id - 1].resampling, self._result(run.id), decision)

    def _analysed(self, kind: AnalysisKind, run: snapshot.Run | None, params: dict[str, Any]) -> AnalysisView:
        context, key = Context.of(self.experiment), kind.key
        params = kind.checked(context, params)
        ids = [each.id for each in ([run] if run else context.finished)]
        parts = kind.parts(context, params)
        given = self._runs[0].resampling, list(map(self._result, ids)), params
        calls = (
            (part, partial(resolve_name(kind.compute), AnalysisInput(*given, part, parts, unwatched)))
            for part in range(parts)
        )
        found = {}
        with progress_line(_("Analysing"), shown=self._progress) as report:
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


class Model:
    """A method fitted on a whole table."""

    def __init__(self, fitted: FittedModel, context: Context, run_id: int, resampling: Resampling) -> None:
        self.fitted, self.training = fitted, context.table
        self._context, self._run_id, self._resampling = context, run_id, resampling

    def predict(self, source: pd.DataFrame | str | PathLike[str], **options: Any) -> pd.DataFrame:
        """An answer for each row of a frame or a file. Columns match by name; ``options`` are for reading."""
        answers, notices = answer(self.fitted, new_rows(source, self.training, **options), self.training)
        for notice in notices:
            notify(notice)
        index = source.index if isinstance(source, pd.DataFrame) else None
        return pd.DataFrame(answers.flat(), index=index)

    def reasons(self, source: pd.DataFrame | str | PathLike[str], row: int = 1) -> pd.DataFrame:
        if objection := self._context.task.no_reasons(self.fitted.candidate):
            raise Refusal(objection)
        return reasons_frame(
            reasons(self.fitted, self._resampling.data, new_rows(source, self.training), row)
        )

    def save(self, path: str | PathLike[str]) -> Path:
        from intan.portable.files import Portable  # A comparison should not wait for the ONNX library.

        plan, X = self._resampling.plan, self._resampling.data.X
        portable = Portable(
            self.fitted, X, self._context, self._run_id, plan.decision, self.fitted.rule(plan)
        )
        Path(path).write_bytes(portable.content(file_kind(path)))
        return Path(path)


def fitted_here(context: Context, resampling: Resampling, result: Result, decision: Decision) -> Model:
    if decision:
        resampling = replace(resampling, plan=replace(resampling.plan, decision=decision))
        context.task.check_decision(resampling.plan, context.profile.shape)
    fitted = context.task.engine.fit_model(resampling, result, result.candidate.entry.revision)
    return Model(fitted, context, result.run_id, resampling)


def _same(value: Any) -> Any:
    return value


def _shown(run: LocalRun, id: int, position: int) -> snapshot.Run:
    shown = snapshot.Run(id=id, position=position, candidate=run.candidate, status="failed", error=run.error)
    if outcome := run.outcome:
        shown.status, shown.summary = "done", outcome.summary
        shown.load_arrays, shown.load_explanations = lambda: outcome.arrays, lambda: outcome.explanations
        shown.load_provenance = lambda: {"versions": library_versions()}
    return shown
