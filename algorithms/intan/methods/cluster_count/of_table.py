"""“How many groups?” asked of a table, with a method of the catalogue."""

from intan.data import Data
from intan.evaluation.plan import Candidate
from intan.evaluation.tasks import Progress
from intan.messages import Refusal, phrase
from intan.methods.cluster_count.report import CountReport
from intan.methods.cluster_count.study import count_groups
from intan.tasks.clustering.fitting import prepare, takes_count

TAKES_NO_COUNT = phrase(
    "count_takes_no_count", "{method} cannot be told how many clusters to make. Choose another method."
)


def how_many_groups(
    data: Data, candidate: Candidate, max_clusters: int | None, seed: int, progress: Progress
) -> CountReport:
    """The candidate's own number of clusters is ignored, and so are the table's classes."""
    if not takes_count(candidate):
        raise Refusal(TAKES_NO_COUNT(method=candidate.entry.title), "algorithm")
    prepared = prepare(candidate, data, seed)
    return count_groups(prepared.X, prepared.labels, max_clusters=max_clusters, seed=seed, progress=progress)
