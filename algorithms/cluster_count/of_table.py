"""“How many groups?” asked of a table, with a method of the catalogue."""

from algorithms.cluster_count import phrases
from algorithms.cluster_count.report import CountReport
from algorithms.cluster_count.study import count_groups
from algorithms.evaluation.clustering.fitting import prepare, takes_count
from algorithms.evaluation.plan import Candidate
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.tasks import Progress
from algorithms.messages import Refusal


def how_many_groups(
    problem: Problem, candidate: Candidate, max_clusters: int | None, seed: int, progress: Progress
) -> CountReport:
    """The candidate's own number of clusters is ignored, and so are the table's classes."""
    if not takes_count(candidate):
        raise Refusal(phrases.TAKES_NO_COUNT(method=candidate.entry.title), "algorithm")
    prepared = prepare(candidate, problem, seed)
    return count_groups(prepared.X, prepared.labels, max_clusters=max_clusters, seed=seed, progress=progress)
