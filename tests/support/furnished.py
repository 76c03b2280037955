"""A project with one of everything, for the tests that must meet every table and every route.

A feature that adds a table, or a new first part of a path, adds its row here.
"""

import io
import re

import pandas as pd
from fastapi.routing import iter_route_contexts

from intan_app.site import create_site
from tests.support import samples
from tests.support.arabic import font_file
from tests.support.own_algorithms import EXAMPLES, allow_code
from tests.support.site import ok

SMALL = {"folds": 3, "repeats": 1}


def furnish(site, api, name=str):
    """Gives ids by the first part of their paths. ``name`` changes every text that a user may type."""
    font_file("DejaVu Sans")
    project = f"/projects/{api.project_id}"
    ids = {"projects": api.project_id}

    def make(kind, path, **request):
        made = ok(api.post(path, params={"wait": 300}, headers={"Idempotency-Key": kind}, **request))
        assert made.get("status", "done") == "done", made
        ids[kind] = made["id"]
        return made

    ok(api.patch(project, json={"name": name("Проект")}))
    table = api.upload(_table(name), f"{name('table')}.csv", target=name("class"))
    labelled = {"algorithm": "fris_stolp", "label": name("label")}
    first = api.compare(table, labelled, "fisher_ldf", "tree", name=name("first"), **SMALL)
    second = api.compare(table, "knn", name=name("second"), **SMALL)
    clustering = api.compare(table, {"algorithm": "kmeans", "label": name("means")}, task="clustering")
    assert first["status"] == second["status"] == clustering["status"] == "done"
    ids |= {"datasets": table["id"], "experiments": first["id"], "runs": first["results"][0]["run_id"]}

    experiment = f"/experiments/{first['id']}"
    ok(api.patch(experiment, json={"note": name("note")}))
    ok(api.put(f"{experiment}/tags", json={"tags": [name("т")]}))
    ok(api.put(f"{experiment}/star"))
    make("comments", f"{experiment}/comments", json={"text": name("comment")})
    make("shares", f"{experiment}/shares")
    ok(api.post("/side-by-side?wait=300", json={"experiment_id": [first["id"], second["id"]]}))
    make("analyses", f"/experiments/{clustering['id']}/analyses", json={"kind": "mds_map"})
    bundle = api.get(f"/experiments/{second['id']}/bundle").content
    copy = make("imports", f"{project}/imports", files={"file": ("bundle.zip", bundle)})["experiment_id"]
    ok(api.get(f"/experiments/{copy}?wait=300"))
    ok(api.delete(f"/experiments/{second['id']}"))

    make("models", f"/runs/{ids['runs']}/model")
    rows = {"file": (f"{name('new')}.csv", _table(name))}
    make("predictions", f"/models/{ids['models']}/predictions/file", files=rows)
    allow_code(site, api)
    code = {"file": (f"{name('centroid')}.py", (EXAMPLES / "centroid.py").read_bytes())}
    own = make("uploads", f"{project}/uploads", files=code, data={"name": name("own")})
    assert api.compare(table, own["key"], name=name("third"), **SMALL)["status"] == "done"
    make("cost_lists", f"{project}/cost_lists", files={"file": ("costs.csv", "feature,cost\nweight,2\n")})
    columns = [name("x"), name("y")]
    make("streams", f"{project}/streams", json={"name": name("stream"), "columns": columns})
    points = [[row % 3 * 5 + row / 50, row % 7] for row in range(60)]
    make("stream-steps", f"/streams/{ids['streams']}/batches", json={"rows": points})
    word = {"font": "DejaVu Sans", "text": "كتاب"}
    make("arabic_readings", f"{project}/arabic_readings/sample", json=word)
    ok(
        api.patch(
            f"/arabic_readings/{ids['arabic_readings']}", json={"name": name("page"), "true_text": name("ب")}
        )
    )

    make("tokens", "/tokens", json={"name": name("token")})
    make("invitations", f"{project}/invitations", json={})
    colleague = site.new_user(name(f"u{api.user_id}"))
    ok(api.post(f"{project}/members", json={"name": colleague.name}))
    ids["users"] = colleague.user_id
    return ids


def _table(name):
    table = pd.read_csv(io.StringIO(samples.patients(rows=40, seed=1)))
    for column in ("ward", "class"):
        table[column] = table[column].map(name)
    table.insert(0, "id", [name(f"p{row}") for row in table.index])
    return table.rename(columns=lambda column: column if column == "id" else name(column)).to_csv(index=False)


def routes():
    """The method and path of every route, pages included."""
    found = iter_route_contexts(create_site().routes)
    return [
        (method, route.path) for route in found for method in sorted(route.methods or ()) if method != "HEAD"
    ]


def kind_of(path):
    return path.removeprefix("/api/v1").split("/")[1]


def filled(path, ids):
    """The path with the furnished ids in it."""
    if "{id}" in path:
        assert kind_of(path) in ids, f"Add one of {kind_of(path)!r} to tests/support/furnished.py."
    known = {"id": ids.get(kind_of(path)), "user_id": ids["users"], "key": "knn", "name": "scores"}
    return re.sub(r"{(\w+)[^}]*}", lambda match: str(known.get(match[1], 0)), path)
