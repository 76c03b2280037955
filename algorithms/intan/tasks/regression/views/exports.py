"""The predictions as rows, and the protocol in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from intan.evaluation.plan import PROTOCOLS
from intan.i18n import _
from intan.results.context import Context
from intan.results.exports import split_arrays, tests_of_rows
from intan.results.paragraph import SAME_SPLITS, how_tested
from intan.results.views import Sheet


def prediction_sheet(context: Context) -> Sheet:
    places, columns = tests_of_rows(context)
    columns.append(split_arrays(context)["truth"][places[1]].tolist())

    def rows() -> Iterator[Sequence[Any]]:
        for run in context.comparison.runs:
            if run.status == "done":
                label, values = context.label(run.id), run.load_arrays()["predicted"][places].tolist()
                yield from ([label, *cells] for cells in zip(*columns, values, strict=True))

    header = ["method", "id", "repeat", "fold", "true_value", "value"]
    return header, rows(), len(context.finished) * len(columns[0])


def paragraph(contexts: list[Context]) -> Iterator[str]:
    yield from dict.fromkeys(" ".join(_validation(context)) for context in contexts)
    yield _(SAME_SPLITS)
    yield _(
        "The primary measure was {measure}; the baseline always answered with the training rows' mean.",
        measure=contexts[0].measure.name,
    )
    yield from how_tested(contexts)


def _validation(context: Context) -> Iterator[str]:
    arrays = split_arrays(context)
    fold, titles = arrays["fold"], {str(key): title for key, title in PROTOCOLS.items()}
    yield _(
        "Performance was estimated by the protocol {name:q} (folds: {folds}, repeats: {repeats}, "
        "tested objects: {rows}).",
        name=_(titles[context.protocol]),
        folds=int(fold.max()) + 1,
        repeats=len(fold),
        rows=int((fold[0] >= 0).sum()),
    )
    if context.protocol in ("kfold", "halves"):
        yield _("The folds were balanced over the target's range.")
    if "groups" in arrays:
        yield _("Rows of one group, and exact copies, were never divided between training and testing.")
