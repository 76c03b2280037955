from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from intan.i18n import _, say
from intan.methods.explanations import Prototypes
from intan.notation import places_for
from intan.results.panels import Cell, Grid, Heading
from intan_app.core.downloads.service import BuiltPage
from intan_app.core.errors import Conflict, NotFound
from intan_app.core.web.dependencies import Db, Id
from intan_app.core.web.schemas import Paging
from intan_app.core.web.templating import render
from intan_app.work.experiments.api import ViewableRun
from intan_app.work.models import api, service
from intan_app.work.models.models import Prediction
from intan_app.work.models.schemas import ModelView, PredictionView, prediction_view

router = APIRouter()

MOST_CLASSES_SHOWN = 6


@router.get("/runs/{id}/model")
def model(
    request: Request,
    run: ViewableRun,
    paging: Paging,
    db: Db,
    model: Id | None = None,
    prediction: Id | None = None,
) -> HTMLResponse:
    """By default, the model with the experiment's own decision rule."""
    models = sorted(service.models_of(db, run), key=lambda each: each.decision is not None)
    found = db.get(Prediction, prediction) if prediction else None
    wanted = found.model_id if found else model
    chosen = next((each for each in models if wanted in (None, each.id)), None)
    if (prediction and not found) or (wanted and not chosen):
        raise NotFound
    shown, rows = prediction_view(db, found, 0, api.USUAL_LIMIT) if found else (None, ())
    listed = list(rows)
    answers = _grid(shown, listed) if shown and listed else None
    if answers and not service.no_reasons(run):
        answers.headings.append(Heading(text=_("Reasons")))
        for number, row in enumerate(answers.rows, 1):
            row.append(Cell(value=_("Why?"), link=f"/predictions/{prediction}/reasons?row={number}"))
    return render(
        request,
        "models/model.html",
        run=run,
        objection=service.objection(run),
        model=chosen and ModelView.of(chosen),
        others=[ModelView.of(each) for each in models if each is not chosen and each.fitted_id],
        has_threshold=any(each.code == "rule_threshold" for each in (chosen and chosen.rule) or ()),
        is_formula=run.candidate.entry.simple
        and not any(isinstance(each, Prototypes) for each in run.explanations or ()),
        earlier=chosen and api.list_predictions(chosen, paging, db),
        prediction=shown,
        answers=answers,
    )


@router.get("/predictions/{id}/reasons")
def why(request: Request, prediction: api.ViewablePrediction, db: Db, row: api.RowNumber = 1) -> Response:
    if objection := service.no_reasons(run := prediction.model.run):
        raise Conflict(objection)
    shown, rows = prediction_view(db, prediction, row - 1, 1)
    if not (listed := list(rows)):
        raise NotFound
    rule = " ".join(map(say, prediction.model.rule or ()))
    answer = _grid(shown, listed).model_copy(update={"caption": rule})
    page = render(request, "models/reasons.html", run=run, prediction=prediction, answer=answer, row=row)
    return BuiltPage(prediction, page, "intan_app.work.models.jobs:write_reasons_chart", prediction.id, row)


def _grid(prediction: PredictionView, records: list[dict[str, Any]]) -> Grid:
    size = max(abs(record.get("value") or 0) for record in records)
    amount = partial(Heading, numeric=True, places=places_for(size / 10))
    interval = _("Nine times in ten, the true value lies within the interval.")
    headings = {
        "id": Heading(text=_("Object")),
        "name": Heading(text=_("Name")),
        "class": Heading(text=_("Class")),
        "value": amount(text=_("Prediction")),
        "low": amount(text=_("90% from"), help=interval),
        "high": amount(text=_("90% to"), help=interval),
        "based_on": Heading(
            text=_("Based on"), help=_("The training objects that weigh most in the answer.")
        ),
        "given_value": amount(text=_("Value in the file")),
        "cluster": Heading(
            text=_("Cluster"), help=_("0 marks an outlier, which is like no cluster."), numeric=True
        ),
        "cluster_name": Heading(text=_("Name of the cluster")),
        "reliability": Heading(
            text=_("Reliability"),
            help=_(
                "The chance that this answer is right, learnt from the method's answers for rows that it "
                "had not seen."
            ),
            numeric=True,
            places=2,
        ),
        "confidence": Heading(
            text=_("Confidence"),
            help=_("How firmly the object belongs to its cluster, from 0 to 1."),
            numeric=True,
            places=2,
        ),
        "own_stolp": Heading(
            text=_("Nearest own stolp"), help=_("The typical training object that decided the answer.")
        ),
        "rival_stolp": Heading(
            text=_("Nearest rival stolp"), help=_("The most similar typical object of another class.")
        ),
        "group": Heading(text=_("Group")),
        "group_class": Heading(
            text=_("Class of the group"), help=_("Its rows vote, each with the weight of its reliability.")
        ),
        "group_agreement": Heading(
            text=_("Agreement"), help=_("The share of the group's rows that gave it."), numeric=True, places=2
        ),
        "given_class": Heading(text=_("Class in the file")),
    }
    cut = _(
        "The first {shown} of {total} rows are shown; the download has them all.",
        shown=len(records),
        total=prediction.total,
    )
    names = [name for name in records[0] if name in headings]
    classes = next((list(each["probabilities"]) for each in records if each.get("probabilities")), [])
    classes = classes if len(classes) <= MOST_CLASSES_SHOWN else []
    warned = any(each["warnings"] for each in records)
    return Grid(
        title=prediction.filename or _("Rows sent through the API"),
        caption=cut if prediction.total > len(records) else "",
        headings=[
            *(headings[name] for name in names),
            *(
                Heading(text=_("Probability of {name:q}", name=each), numeric=True, places=3)
                for each in classes
            ),
            *[Heading(text=_("Warnings"))] * warned,
        ],
        rows=[
            [
                *(record[name] for name in names),
                *((record["probabilities"] or {}).get(each) for each in classes),
                *[Cell(value=" ".join(each.text for each in record["warnings"]), tone="bad")] * warned,
            ]
            for record in records
        ],
    )
