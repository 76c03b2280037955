from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan.i18n import MessageView
from intan.results.panels import colour
from intan.tables.export import fits_excel
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.datasets import api, choices, service
from intan_app.work.datasets.api import DatasetBrief
from intan_app.work.datasets.columns import Searching, matching

router = APIRouter()


@router.get("/datasets/{id}")
def table(
    request: Request, dataset: api.ViewableDataset, search: Searching, user: CurrentUser, db: Db
) -> HTMLResponse:
    # The brief view, since the full one lists every column.
    shown: dict[str, Any] = {
        "dataset": DatasetBrief.of(dataset),
        "project": dataset.project,
        "options": dataset.options,
        "versions": api.list_versions(dataset, user, Pager(), db).items,
    }
    if dataset.status != "done":
        return render(request, "datasets/unread.html", fields=choices.reading(dataset.options, None), **shown)
    profile = service.profile_of(dataset)
    return render(
        request,
        "datasets/table.html",
        profile=profile,
        warnings=MessageView.each(profile.warnings),
        notes=MessageView.each(notice for notice in profile.notices if notice not in profile.warnings),
        fields=choices.reading(dataset.options, profile),
        role_fields=choices.roles(dataset.options, profile, matching(db, dataset)),
        labels_key=choices.labels_key(dataset.options, profile),
        columns=api.list_columns(dataset, search, db),
        search=search,
        map=api.get_map(dataset),
        type_names=choices.type_names(),
        role_names=choices.role_names(),
        colour=colour,
        fits_excel=fits_excel(profile.rows, profile.width),
        **shown,
    )
