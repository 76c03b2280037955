"""The analyses of a clustering experiment."""

from intan.evaluation.plan import Candidate
from intan.methods.cluster_count.report import CountReport
from intan.methods.maps import MapKind
from intan.results.views import AnalysisInput
from intan.tasks.clustering.findings import MOST_SHOWN, Partitions
from intan.tasks.clustering.fitting import how_many_groups
from intan.tasks.clustering.matching import side_by_side
from intan.tasks.clustering.verdict import ranked


def count_groups(given: AnalysisInput) -> CountReport:
    """A method that the experiment holds keeps its settings and preparation."""
    key, limit = given.params["algorithm"], given.params["max_clusters"]
    own = (result.candidate for result in given.results if result.candidate.algorithm == key)
    candidate = next(own, Candidate(key))
    return how_many_groups(
        given.resampling.data, candidate, limit, given.resampling.plan.seed, given.progress
    )


def mds_map(given: AnalysisInput) -> Partitions:
    return _mapped(given, "mds")


def tsne_map(given: AnalysisInput) -> Partitions:
    return _mapped(given, "tsne")


def _mapped(given: AnalysisInput, kind: MapKind) -> Partitions:
    data, seed = given.resampling.data, given.resampling.plan.seed
    return side_by_side(data, ranked(given.results)[:MOST_SHOWN], kind, seed)
