import math

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from sqlalchemy import select

from intan.i18n import _
from intan.results.panels import Grid, Heading
from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import Db, Id
from intan_app.core.web.schemas import Paging
from intan_app.core.web.templating import render
from intan_app.work.experiments.api import ViewableRun
from intan_app.work.models import api, service
from intan_app.work.models.models import Model, Prediction
from intan_app.work.models.schemas import PredictionView

router = APIRouter()


@router.get("/runs/{id}/model")
def model(
    request: Request, run: ViewableRun, paging: Paging, db: Db, prediction: Id | None = None
) -> HTMLResponse:
    model = db.scalar(select(Model).filter_by(run_id=run.id))
    shown = None
    if model and prediction:
        found = db.scalar(select(Prediction).filter_by(id=prediction, model_id=model.id))
        if found is None:
            raise NotFound
        shown = api.get_prediction(found, db)
    return render(
        request,
        "models/model.html",
        run=run,
        objection=service.objection(run),
        model=model and api.get_model(model, db),
        earlier=model and api.list_predictions(model, paging, db),
        prediction=shown,
        answers=_answers(shown) if shown and shown.rows else None,
    )


def _answers(prediction: PredictionView) -> Grid:
    headings = {
        "id": Heading(text=_("Object")),
        "class": Heading(text=_("Class")),
        "cluster": Heading(text=_("Cluster"), numeric=True),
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
        shown=len(prediction.rows),
        total=prediction.total,
    )
    return Grid(
        title=prediction.filename or _("Rows sent through the API"),
        caption=cut if prediction.total > len(prediction.rows) else "",
        headings=[headings[name] for name in prediction.rows[0]],
        rows=[
            [None if isinstance(value, float) and math.isnan(value) else value for value in row.values()]
            for row in prediction.rows
        ],
    )
