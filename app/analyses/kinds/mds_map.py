from algorithms.messages import N_
from app.analyses.kind import AnalysisKind
from app.clusters.partitions import can_embed, embedded_panels

KIND = AnalysisKind(
    key="mds_map",
    title=N_("MDS map"),
    description=N_("Places the rows so that their distances stay as true as a plane allows."),
    button=N_("Draw the map"),
    applies=can_embed,
    compute="app.clusters.work:mds_map",
    show=embedded_panels,
)
