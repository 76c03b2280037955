from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response

from intan.i18n import _
from intan.results.papers import PaperFormat
from intan.tables.options import DecimalMark
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.downloads import sends
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import profile_of

router = APIRouter(tags=["Explore"])

WRITERS = "intan_app.work.explore.writers"
Format = PaperFormat | Literal["json"]


def _name(dataset: Dataset, what: str, format: Format) -> str | None:
    profile_of(dataset)
    return None if format == "json" else f"{dataset.stem} {what}"


@router.get("/datasets/{id}/associations", **sends("json", "xlsx", "csv", "tex"))
def get_associations(
    dataset: ViewableDataset, db: Db, format: Format = "json", decimal: DecimalMark = ".", wait: Wait = 0
) -> Response:
    """Get each column's `effect`, `p` and `q`, the smallest p first. `wait` is for an unread table."""
    wait_until_ended(db, dataset, wait)
    name, asked = _name(dataset, _("Associations"), format), (format, decimal)
    return BuiltFile(dataset, name, f".{format}", f"{WRITERS}:write_associations", dataset.id, *asked)


@router.get("/datasets/{id}/table-one", **sends("json", "xlsx", "csv", "tex"))
def get_table_one(
    dataset: ViewableDataset,
    db: Db,
    by: str | None = None,
    numbers: Literal["auto", "mean", "median"] = "auto",
    format: Format = "json",
    decimal: DecimalMark = ".",
    wait: Wait = 0,
) -> Response:
    """Get Table 1: each column by groups. `by` is a category: the classes by default, none if empty."""
    wait_until_ended(db, dataset, wait)
    name, asked = _name(dataset, _("Table 1"), format), (by, numbers, format, decimal)
    return BuiltFile(dataset, name, f".{format}", f"{WRITERS}:write_table_one", dataset.id, *asked)


@router.get("/datasets/{id}/explore")
def explore(dataset: ViewableDataset, request: Request, db: Db, tab: str = "", wait: Wait = 0) -> Response:
    """Get Explore's `tabs`, and one's panels. Each `choice` panel names a further query parameter."""
    wait_until_ended(db, dataset, wait)
    profile_of(dataset)
    return BuiltFile(dataset, None, ".json", f"{WRITERS}:write_tab", dataset.id, dict(request.query_params))
