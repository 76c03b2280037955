"""What every view of a clustering shares."""

from algorithms.evaluation.clustering.findings import NOISE, SAMPLE_SIZE
from app.experiments.context import Context
from app.experiments.models import Run
from app.i18n import _
from app.web.panels import Note


def is_clustering(context: Context, run: Run | None = None) -> bool:
    """As a test of whether an analysis applies, it is true of the whole comparison and not of one run."""
    return context.experiment.task == "clustering" and run is None


def cluster_name(label: int) -> str:
    return _("Noise") if label == NOISE else _("Cluster {number:d}", number=label + 1)


def sampling_note(context: Context) -> list[Note]:
    if (rows := context.table.profile.rows) <= SAMPLE_SIZE:
        return []
    text = _(
        "Every row is clustered. Stability, agreement and internal indices are measured on a random sample: "
        "{sample} of {rows} rows.",
        sample=SAMPLE_SIZE,
        rows=rows,
    )
    return [Note(text=text)]
