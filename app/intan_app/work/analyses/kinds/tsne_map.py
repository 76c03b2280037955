from intan.messages import N_
from intan_app.work.analyses.kind import AnalysisKind
from intan_app.work.clusters.partitions import can_embed, embedded_panels

KIND = AnalysisKind(
    key="tsne_map",
    title=N_("t-SNE map"),
    description=N_(
        "Keeps each row near its neighbours. The sizes of groups and the gaps between them mean little."
    ),
    button=N_("Draw the map"),
    applies=can_embed,
    compute="intan_app.work.clusters.jobs:tsne_map",
    show=embedded_panels,
)
