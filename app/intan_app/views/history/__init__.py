"""Finding experiments again."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api", "remarks_api"],
    pages=["pages"],
    jobs=["service:CONTRAST"],
    slots=[
        "dataset_actions",
        "experiment_actions",
        "experiment_more",
        "experiment_sections",
        "experiment_state",
        "nav",
    ],
    tidy=["service:tidy"],
)
