"""The analyses of a clustering experiment."""

from intan.evaluation.plan import Candidate
from intan.methods.cluster_count.report import CountReport
from intan.methods.maps.plane import MapKind
from intan.tasks.clustering.findings import MOST_SHOWN, Partitions
from intan.tasks.clustering.fitting import how_many_groups
from intan.tasks.clustering.side_by_side import side_by_side
from intan.tasks.clustering.verdict import ranked
from intan_app.work.analyses.kind import Material


def count_groups(material: Material) -> CountReport:
    """A method that the experiment holds keeps its settings and preparation."""
    key, limit = material.params["algorithm"], material.params["max_clusters"]
    own = (result.candidate for result in material.results if result.candidate.algorithm == key)
    candidate = next(own, Candidate(key))
    return how_many_groups(material.data, candidate, limit, material.plan.seed, material.progress)


def mds_map(material: Material) -> Partitions:
    return _mapped(material, "mds")


def tsne_map(material: Material) -> Partitions:
    return _mapped(material, "tsne")


def _mapped(material: Material, kind: MapKind) -> Partitions:
    return side_by_side(material.data, ranked(material.results)[:MOST_SHOWN], kind, material.plan.seed)
