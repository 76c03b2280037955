from intan.messages import N_
from intan_app.work.analyses.kind import AnalysisKind
from intan_app.work.clusters.partitions import can_embed, embedded_panels

KIND = AnalysisKind(
    key="mds_map",
    title=N_("MDS map"),
    description=N_("Places the rows so that their distances stay as true as a plane allows."),
    button=N_("Draw the map"),
    applies=can_embed,
    compute="intan_app.work.clusters.jobs:mds_map",
    show=embedded_panels,
)
