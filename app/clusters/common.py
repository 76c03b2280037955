"""What every view of a clustering shares."""

from algorithms.evaluation.clustering.findings import NOISE
from app.experiments.context import Context
from app.experiments.models import Run
from app.i18n import _


def is_clustering(context: Context, run: Run | None = None) -> bool:
    """As a test of whether an analysis applies, it is true of the whole comparison and not of one run."""
    return context.experiment.task == "clustering" and run is None


def finished_runs(context: Context) -> list[Run]:
    return [run for run in context.runs if run.status == "done"]


def cluster_name(label: int) -> str:
    return _("Noise") if label == NOISE else _("Cluster {number:d}", number=label + 1)
