"""What the jobs write. It loads SciPy, so the web process only names it."""

from pathlib import Path
from typing import Any

from pydantic_core import to_json
from sqlalchemy.orm import Session

from intan.explore.table_one import grouping, table_one
from intan.results.explore.context import Explorer
from intan.results.explore.tables import association_grid, table_one_grid
from intan.results.explore.tabs import explore_tabs
from intan.results.papers import write_grid
from intan_app.core.web.templating import environment
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import open_table


def _explorer(db: Session, id: int, query: dict[str, str] | None = None) -> Explorer:
    dataset = db.get_one(Dataset, id)
    return Explorer(open_table(db, dataset), query or {}, id, dataset.map.map if dataset.map else None)


def _write_json(path: Path, content: Any) -> None:
    path.write_bytes(to_json(content, inf_nan_mode="null"))


def write_associations(db: Session, path: Path, id: int, format: Any, decimal: Any) -> None:
    if format == "json":
        _write_json(path, {"items": _explorer(db, id).associations})
    else:
        write_grid(path, association_grid(_explorer(db, id)), format, decimal)


def write_table_one(
    db: Session, path: Path, id: int, by: str | None, numbers: str, format: Any, decimal: Any
) -> None:
    explorer = _explorer(db, id)
    if format == "json":
        found = table_one(explorer.cohort, grouping(explorer.cohort, by))
        _write_json(path, {"groups": found.groups, "sizes": found.sizes, "items": list(found.records())})
    else:
        write_grid(path, table_one_grid(explorer, by, numbers), format, decimal)


def _view(db: Session, id: int, query: dict[str, str]) -> dict[str, Any]:
    explorer = _explorer(db, id, query)
    tabs = explore_tabs(explorer)
    key = query["tab"] if query.get("tab") in tabs else next(iter(tabs))
    briefs = [{"key": each, "title": title} for each, (title, _build) in tabs.items()]
    return {"key": key, "title": tabs[key][0], "panels": tabs[key][1](explorer), "tabs": briefs}


def write_tab(db: Session, path: Path, id: int, query: dict[str, str]) -> None:
    _write_json(path, _view(db, id, query))


def write_tab_html(db: Session, path: Path, id: int, query: dict[str, str]) -> None:
    path.write_text(environment().get_template("explore/tab.html").render(tab=_view(db, id, query)), "utf-8")
