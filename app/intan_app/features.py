"""Every feature of the server. Their routes are tried in this order."""

from functools import cache

from intan_app.core.feature import Feature, installed

FEATURES = (
    Feature("core.downloads", tables=["service"], jobs=["service:BUILD"], tidy=["service:tidy"]),
    Feature("team.accounts", tables=["models"], api=["api"], pages=["pages"], tidy=["service:tidy"]),
    Feature(
        "team.projects",
        tables=["models", "receipts"],
        api=["api"],
        pages=["pages"],
        tidy=["service:tidy", "receipts:tidy"],
        on_new_user=["service:create_personal"],
        on_access_ended=["service:drop_invitations"],
    ),
    Feature(
        "views.bundles",
        tables=["service"],
        api=["api"],
        pages=["pages"],
        jobs=["service:IMPORT"],
        slots=["exports", "project_more"],
        drop_leftovers=["service:drop_leftovers"],
    ),
    Feature("views.client", api=["api"]),
    Feature(
        "views.compare", api=["api"], pages=["pages"], commands=["commands"], slots=["experiment_actions"]
    ),
    Feature("views.demo", jobs=["service:FILL"], on_new_user=["service:hand_over"]),
    Feature(
        "views.history",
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
        on_access_ended=["service:drop_shares"],
    ),
    Feature("views.home", pages=["pages"]),
    Feature("views.operations", api=["api"], pages=["pages"], slots=["experiment_state", "nav"]),
    Feature("views.reference", pages=["pages"], slots=["nav"]),
    Feature(
        "views.trash",
        api=["api"],
        pages=["pages"],
        slots=["dataset_actions", "experiment_removal", "project_more"],
    ),
    Feature("work.analyses", tables=["models"], api=["api"], jobs=["service:PART"]),
    Feature(
        "work.arabic",
        tables=["models"],
        api=["api"],
        pages=["pages"],
        jobs=["service:READ"],
        slots=["project_tools"],
    ),
    Feature(
        "work.costs",
        tables=["service"],
        api=["api"],
        jobs=["service:READ"],
        slots=["compare_head", "experiment_sections"],
        drop_leftovers=["service:drop_leftovers"],
    ),
    Feature(
        "work.datasets",
        tables=["models"],
        api=["api"],
        pages=["pages"],
        commands=["commands"],
        jobs=["service:READ"],
        drop_leftovers=["service:drop_leftovers"],
    ),
    Feature(
        "work.experiments",
        tables=["models"],
        api=["api", "answers"],
        jobs=["service:SPLIT", "service:RUN", "parts:FOLDS", "service:SUM_UP"],
    ),
    Feature("work.explore", api=["api"], pages=["pages"], slots=["dataset_actions"]),
    Feature("work.media", api=["api"]),
    Feature("work.methods", api=["api"], pages=["pages"], slots=["nav"]),
    Feature(
        "work.models",
        tables=["models"],
        api=["api"],
        pages=["pages"],
        jobs=["service:FIT", "service:PREDICT"],
        slots=["run_actions", "verdict_actions"],
    ),
    Feature(
        "work.own_algorithms",
        tables=["models"],
        api=["api"],
        pages=["pages"],
        jobs=["service:CHECK"],
        slots=["project_actions", "run_actions"],
    ),
    Feature(
        "work.external_results",
        api=["api"],
        pages=["pages"],
        jobs=["service:TAKE_RESULTS"],
        slots=["experiment_more"],
    ),
    Feature("work.results", api=["api", "effects", "exports"], pages=["pages"], slots=["experiment_actions"]),
    Feature(
        "work.streams",
        tables=["models"],
        api=["api"],
        pages=["pages"],
        jobs=["service:STEP"],
        slots=["project_tools"],
    ),
)


@cache
def load() -> None:
    """Import the tables, job kinds and hooks, as every process that opens the store must do first."""
    for feature in FEATURES:
        installed.add(feature)
