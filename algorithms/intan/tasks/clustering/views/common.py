"""What every view of a clustering shares."""

from intan.arrays import NOISE
from intan.i18n import _
from intan.results.context import Context
from intan.results.panels import Note
from intan.results.snapshot import Run
from intan.tasks.clustering.findings import SAMPLE_SIZE


def cluster_name(label: int, run: Run | None = None) -> str:
    if run and label + 1 in run.cluster_names:
        return f"{label + 1}. {run.cluster_names[label + 1]}"
    return _("Noise") if label == NOISE else _("Cluster {number:d}", number=label + 1)


def sampling_note(context: Context) -> list[Note]:
    if (rows := context.profile.rows) <= SAMPLE_SIZE:
        return []
    text = _(
        "Every row is clustered. Stability, agreement and internal indices are measured on a random sample: "
        "{sample} of {rows} rows.",
        sample=SAMPLE_SIZE,
        rows=rows,
    )
    return [Note(text=text)]
