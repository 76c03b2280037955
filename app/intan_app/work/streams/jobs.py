import numpy as np

from intan.methods.spsa.clustering import tame_rows
from intan.methods.spsa.stream import StreamClusterer
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.work.streams.models import OUTLIER, Step, Stream
from intan_app.work.streams.rows import packed, unpacked
from intan_app.work.streams.service import MOST_CLUSTERS

MOST_DOTS = 1000


def take_step(job: Assignment) -> None:
    with store().reading() as db:
        step = Step.of_job(db, job.job_id)
        stream, rows, state = step.stream, step.rows, step.stream.state
    width = len(stream.columns)
    clusterer = StreamClusterer(
        stream.n_clusters, width, standardise=stream.standardise, memory=stream.memory
    )
    if state is not None:
        clusterer.loads(state)

    if rows is not None:
        clusters, step.loss = clusterer.learn(unpacked(rows, width))
        step.clusters = (clusters + OUTLIER * clusterer.model.outliers_).astype(np.uint8).tobytes()
    elif step.n_clusters is not None:
        clusterer.restart(step.n_clusters)
    else:
        step.n_clusters = clusterer.estimate_count(MOST_CLUSTERS)
    step.rows_seen, step.centres = clusterer.rows_seen, clusterer.centres.tolist()
    _keep(clusterer, stream)

    with job.finishing() as db:
        db.add(step)  # Writes only what changed above, so a stream renamed meanwhile keeps its new name.


def _keep(clusterer: StreamClusterer, stream: Stream) -> None:
    centres, clusters = clusterer.centres, clusterer.sample_clusters()
    stream.state, stream.rows_seen = clusterer.dumps(), clusterer.rows_seen
    stream.n_clusters, stream.warming_up = clusterer.model.n_clusters, clusterer.model.warming_up_
    stream.centres = centres.tolist()
    stream.shares = (np.bincount(clusters, minlength=len(centres)) / len(clusters)).tolist()
    stride = -(-len(clusters) // MOST_DOTS)
    dots = np.column_stack([clusterer.sample, clusters])[::stride]
    stream.dots = packed(dots[tame_rows(dots[:, :-1], len(centres))])  # One wild dot would shrink the map.
