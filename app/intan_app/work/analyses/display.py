"""An analysis inside a tab: the offer to compute it, then its progress, then its result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from intan.catalogue.parameters import Parameter
from intan.evaluation import titles
from intan.i18n import _, say
from intan.messages import Refusal
from intan.results.panels import Note, Offer, Panel, Pending
from intan_app.core.jobs.models import UNFINISHED
from intan_app.core.web.addresses import API_PREFIX
from intan_app.team.accounts.models import User
from intan_app.work.analyses import service
from intan_app.work.analyses.kind import kinds
from intan_app.work.analyses.models import Analysis
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run
from intan_app.work.methods.schemas import field_of


def analysis_panels(context: Context, key: str, run: Run | None = None) -> list[Panel]:
    kind = service.on_offer(context, run).get(key)
    if kind is None:
        return []
    asked = service.asked_for(context, key, run)
    if asked and asked[0].status in UNFINISHED:
        return outcome_panels(context, asked[0])
    parameters = kind.parameters(context)
    # The newest is part of each value, so that a choice lapses when a new one is asked for.
    by_value = {f"{place}-{asked[0].id}": each for place, each in enumerate(asked, 1)}
    menus = [context.choose(key, _("Result"), _names(context, by_value, parameters))] if asked[1:] else []
    analysis = by_value[menus[0].value] if menus else next(iter(asked), None)
    given, fields = analysis.params if analysis else service.last_params(context, key), []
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
        body={"kind": key, "dataset_id": context.comparison.dataset_id, "run_id": run and run.id},
        fields=fields,
        shown=kind.shown,
    )
    return [*menus, *(outcome_panels(context, analysis) if analysis else ()), offer]


def _names(
    context: Context, asked: Mapping[str, Analysis], parameters: Sequence[Parameter]
) -> dict[str, str]:
    """Each by what sets it apart, its author and its date."""
    given = [analysis.params for analysis in asked.values()]
    varied = [each for each in parameters if len({repr(params.get(each.name)) for params in given}) > 1]
    names = {}
    for value, analysis in asked.items():
        settings = [say(titles.setting(each, analysis.params.get(each.name))) for each in varied]
        user_id = analysis.parts[0].job.user_id
        author = [context.db.get_one(User, user_id).name] if user_id else []
        names[value] = " · ".join([*settings, *author, f"{analysis.created_at:%Y-%m-%d}"])
    return names


def outcome_panels(context: Context, analysis: Analysis) -> list[Panel]:
    kind = kinds()[analysis.kind]
    if analysis.status in UNFINISHED:
        share = sum(part.job.share_done for part in analysis.parts) / len(analysis.parts)
        cancel_path = f"{API_PREFIX}/analyses/{analysis.id}/cancel"
        return [Pending(title=_(kind.title), share_done=share, cancel_path=cancel_path)]
    if analysis.error:
        return [Note(text=say(analysis.error), tone="error")]
    showable = analysis.status == "done" and service.is_ready(context, analysis.run)
    return list(kind.show(context, analysis)) if showable else []
