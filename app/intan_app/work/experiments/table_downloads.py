"""The links to, and headings of, an experiment's table with what the methods found added to it."""

from collections.abc import Sequence
from urllib.parse import urlencode

from babel.numbers import get_decimal_symbol

from intan.i18n import _, reader
from intan.results.panels import Link
from intan_app.core.web.addresses import API_PREFIX
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run


def download_links(context: Context, route: str, what: str, *, excel: bool, **query: object) -> list[Link]:
    """To the experiment's ``route``. The CSV has the decimal mark of the reader's language."""

    def path(**own: str) -> str:
        asked = urlencode({**own, **query, "dataset_id": context.comparison.dataset_id})
        return f"{API_PREFIX}/experiments/{context.experiment.id}/{route}?{asked}"

    decimal = get_decimal_symbol(reader.get().code)
    workbook = Link(text=_("{contents}, Excel", contents=what), path=path(format="xlsx"))
    text = Link(text=_("{contents}, CSV", contents=what), path=path(format="csv", decimal=decimal))
    return [workbook, text] if excel else [text]


def distinct_labels(context: Context, runs: Sequence[Run]) -> list[str]:
    """The runs' names, with the run's number where two are alike, so that they can head columns."""
    labels = [context.label(run.id) for run in runs]
    return [
        f"{label} #{run.id}" if labels.count(label) > 1 else label
        for run, label in zip(runs, labels, strict=True)
    ]
