"""An analysis inside a tab: the offer to compute it, then its progress, then its result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from pydantic import BaseModel

from intan.catalogue.parameters import Choice as ChoiceParameter
from intan.catalogue.parameters import Number, Parameter
from intan.evaluation import titles
from intan.evaluation.task import Task
from intan.i18n import MessageView, _, say
from intan.messages import Refusal, phrase
from intan.results.context import API_PREFIX, Context
from intan.results.panels import Field, Note, Offer, Panel, Pending
from intan.results.snapshot import UNFINISHED, Analysis, Run, Status
from intan.results.views import AnalysisKind, views_of

UNKNOWN_ANALYSIS = phrase("unknown_analysis", "There is no analysis {kind:q} for this. Choose {kinds:orq}.")
NO_ANALYSES = phrase("no_analyses", "There is nothing further to compute for this yet.")


def kind_named(task: Task, key: str) -> AnalysisKind:
    return next(kind for kind in views_of(task).analyses if kind.key == key)


def is_ready(context: Context, run: Run | None) -> bool:
    """A comparison is not while a method that was added to it is under way."""
    return run.status == "done" if run else bool(context.comparison.conclusion and context.finished)


def on_offer(context: Context, run: Run | None) -> dict[str, AnalysisKind]:
    ready = is_ready(context, run)
    return {
        kind.key: kind for kind in views_of(context.task).analyses if ready and kind.applies(context, run)
    }


def offered(context: Context, run: Run | None, key: str) -> AnalysisKind:
    offers = on_offer(context, run)
    if key not in offers:
        refusal = UNKNOWN_ANALYSIS(kind=key, kinds=list(offers)) if offers else NO_ANALYSES()
        raise Refusal(refusal, "kind")
    return offers[key]


def analysis_panels(context: Context, key: str, run: Run | None = None) -> list[Panel]:
    kind = on_offer(context, run).get(key)
    if kind is None:
        return []
    asked = context.comparison.load_analyses(key, run.id if run else None)
    parameters = kind.parameters(context)
    # One that is under way or was refused stands above the last good one, and does not hide it.
    attempt = outcome_panels(context, asked[0]) if asked and asked[0].status != "done" else []
    done = [each for each in asked if each.status == "done"]
    # The newest is part of each value, so that a choice lapses when a new one is asked for.
    by_value = {f"{place}-{done[0].id}": each for place, each in enumerate(done, 1)}
    menus = [context.choose(key, _("Result"), _names(by_value, parameters))] if done[1:] else []
    analysis = by_value[menus[0].value] if menus else next(iter(done), None)
    if analysis and attempt and isinstance(refusal := attempt[0], Note):
        refusal.text = _("{cause} Below is an earlier result.", cause=refusal.text)
    panels = [*attempt, *menus, *(outcome_panels(context, analysis) if analysis else ())]
    if asked and asked[0].status in UNFINISHED:
        return panels
    last = asked[0] if attempt else analysis or next(iter(asked), None)
    given, fields = last.params if last else context.comparison.load_last_params(key), []
    for parameter in parameters:
        fields.append(field_of(parameter))
        with suppress(Refusal, KeyError):  # Another experiment may have allowed more.
            parameter.checked(given[parameter.name])
            fields[-1].default = given[parameter.name]
    offer = Offer(
        title=_(kind.title),
        caption=_(kind.description),
        button=_(kind.button),
        path=f"{API_PREFIX}/experiments/{context.experiment.id}/analyses",
        body={"kind": key, "dataset_id": context.comparison.dataset.id, "run_id": run and run.id},
        fields=fields,
        shown=kind.shown,
    )
    return [*panels, offer]


def _names(asked: Mapping[str, Analysis], parameters: Sequence[Parameter]) -> dict[str, str]:
    """Each by what sets it apart, its author and its date."""
    given = [analysis.params for analysis in asked.values()]
    varied = [each for each in parameters if len({repr(params.get(each.name)) for params in given}) > 1]
    names = {}
    for value, analysis in asked.items():
        settings = [say(titles.setting(each, analysis.params.get(each.name))) for each in varied]
        author = [analysis.author_name] if analysis.author_name else []
        names[value] = " · ".join([*settings, *author, f"{analysis.created_at:%Y-%m-%d}"])
    return names


def outcome_panels(context: Context, analysis: Analysis) -> list[Panel]:
    kind = kind_named(context.task, analysis.kind)
    if analysis.status in UNFINISHED:
        cancel_path = f"{API_PREFIX}/analyses/{analysis.id}/cancel"
        return [Pending(title=_(kind.title), share_done=analysis.share_done, cancel_path=cancel_path)]
    if analysis.error:
        return [Note(text=say(analysis.error), tone="error")]
    showable = analysis.status == "done" and is_ready(
        context, context.run(analysis.run_id) if analysis.run_id else None
    )
    return list(kind.show(context, analysis)) if showable else []


def field_of(parameter: Parameter) -> Field:
    field = Field(
        name=parameter.name,
        kind=parameter.kind,
        title=_(parameter.title),
        help=_(parameter.help),
        default=parameter.default,
        optional=parameter.optional,
    )
    if isinstance(parameter, Number):
        field.low, field.high = parameter.low, parameter.high
    if isinstance(parameter, ChoiceParameter):
        field.choices = {value: _(title) for value, title in parameter.choices.items()}
    return field


class AnalysisView(BaseModel):
    id: int
    kind: str
    params: dict[str, Any]
    status: Status
    error: MessageView | None
    results: list[Any]  # One for each part, once all are done.
    panels: list[Panel]

    @classmethod
    def of(cls, context: Context, analysis: Analysis) -> Self:
        return cls(
            id=analysis.id,
            kind=analysis.kind,
            params=analysis.params,
            status=analysis.status,
            error=MessageView.maybe(analysis.error),
            results=analysis.results if analysis.status == "done" else [],
            panels=outcome_panels(context, analysis),
        )
