"""A long history, made quickly by copying one real experiment under other names."""

from typing import Any

from sqlalchemy import MetaData, func, insert, select, text

from intan_app.core.store.connection import Store
from intan_app.views.history.cards import folded, fragments_of
from tests.support import samples
from tests.support.site import Api

AT_ONCE = 1000
METHODS = ("fris_stolp", {"algorithm": "knn", "params": {"n_neighbors": 3}}, "logistic", "linear_svm")


def first_experiment(api: Api) -> dict[str, Any]:
    return api.compare(api.upload(samples.patients(), "Щитовидная железа.csv"), *METHODS)


def fill(store: Store, experiment_id: int, runs: int) -> None:
    """Add copies until the store has this many runs. Every tenth copy is tagged."""
    with store.writer.begin() as connection:
        (schema := MetaData()).reflect(connection)
        tables = schema.tables

        def rows(name: str, **where: int) -> list[dict[str, Any]]:
            return [
                dict(row) for row in connection.execute(select(tables[name]).filter_by(**where)).mappings()
            ]

        def add(name: str, copies: list[dict[str, Any]]) -> list[int]:
            fresh = [{key: value for key, value in copy.items() if key != "id"} for copy in copies]
            adding = insert(tables[name]).returning(*tables[name].primary_key, sort_by_parameter_order=True)
            return list(connection.scalars(adding, fresh)) if fresh else []

        [experiment] = rows("experiments", id=experiment_id)
        [comparison] = rows("comparisons", experiment_id=experiment_id)
        [card] = rows("history_cards", experiment_id=experiment_id)
        own = rows("runs", comparison_id=comparison["id"])
        [job] = rows("jobs", id=own[0]["job_id"])
        present = connection.scalar(select(func.count()).select_from(tables["runs"])) or 0
        for start in range(present // len(own), runs // len(own), AT_ONCE):
            names = [f"Series {at}-a" for at in range(start, min(start + AT_ONCE, runs // len(own)))]
            ids = add("experiments", [experiment | {"name": name} for name in names])
            # Lists never read these two, which would take gigabytes.
            parents = add("comparisons", [comparison | {"experiment_id": id, "findings": None} for id in ids])
            jobs = iter(add("jobs", [job] * (len(own) * len(ids))))
            add(
                "runs",
                [
                    run | {"comparison_id": id, "job_id": next(jobs), "explanations": None}
                    for id in parents
                    for run in own
                ],
            )
            cards = [
                card
                | {"experiment_id": id, "name_key": folded(name), "words": f"{folded(name)} {card['words']}"}
                for id, name in zip(ids, names, strict=True)
            ]
            add("history_cards", cards)
            parts = [
                {"text": text, "experiment_id": each["experiment_id"]}
                for each in cards
                for text in fragments_of(each["words"], each["methods"])
            ]
            connection.execute(insert(tables["history_fragments"]), parts)
            add("tags", [{"experiment_id": id, "key": "paper", "name": "paper"} for id in ids[::10]])
        if not store.is_sqlite:  # As its autovacuum would within a minute.
            connection.execute(text("ANALYZE"))
