"""Every route, as each kind of visitor. A new route is held to the strictest rule unless it is named here."""

from collections import defaultdict

import httpx2
import pytest

from tests.support.furnished import filled, furnish, kind_of, routes
from tests.support.site import ok

SECRET = "zqsecret"
OPEN_TO_ALL = {
    "GET /healthz",
    "GET /readyz",
    "GET /sign-in",
    "GET /api/v1/openapi.json",
    "POST /api/v1/session",
    "POST /api/v1/sign-up",
    "POST /api/v1/welcome",
}
BY_SECRET_LINK = {"GET /join/{token}", "GET /welcome/{token}", "GET /shared/{token}", "GET /metrics"}
FOR_ADMINISTRATORS = {
    "GET /admin",
    "GET /api/v1/status",
    "GET /api/v1/users",
    "PATCH /api/v1/users/{id}",
    "POST /api/v1/users/{id}/password-link",
    "GET /api/v1/invitations",
    "POST /api/v1/invitations",
}
FOR_OWNERS = {
    "PATCH /api/v1/projects/{id}",
    "DELETE /api/v1/projects/{id}",
    "DELETE /api/v1/projects/{id}/trash",
    "POST /api/v1/projects/{id}/members",
    "PATCH /api/v1/projects/{id}/members/{user_id}",
    "DELETE /api/v1/projects/{id}/members/{user_id}",
    "GET /api/v1/projects/{id}/invitations",
    "POST /api/v1/projects/{id}/invitations",
    "DELETE /api/v1/invitations/{id}",
    "DELETE /api/v1/comments/{id}",  # Another's.
}
FORMS_FOR_EDITORS = {
    "GET /datasets/{id}/compare",
    "GET /experiments/{id}/add",
    "GET /experiments/{id}/change",
    "GET /experiments/{id}/results",
}
LEAVING = "POST /api/v1/projects/{id}/leave"
VIEWERS_MAY = {LEAVING, "PUT /api/v1/experiments/{id}/star", "DELETE /api/v1/experiments/{id}/star"}
REFUSED = (401, 403, 404)


def bodies_with_ids(ids):
    experiment = {
        "dataset_ids": [ids["datasets"]],
        "task": "clustering",
        "candidates": [{"algorithm": "kmeans"}],
    }
    copy = ids["copies"]
    return {
        "POST /api/v1/experiments": experiment,
        "POST /api/v1/estimates": experiment,
        "POST /api/v1/side-by-side": {"experiment_id": [ids["experiments"], copy]},
    }


def expected(route, who, owners_status):
    """The one status allowed, or ``None`` for any that is no refusal and no fault."""
    method, path = route.split()
    if route in OPEN_TO_ALL:
        return None
    if route in BY_SECRET_LINK:
        return 403
    if who == "anonymous":
        return 401
    if route in FOR_ADMINISTRATORS:
        return 403
    if "{id}" not in path and owners_status != "by body":
        return None
    if who == "outsider" or kind_of(path) == "tokens":
        return 404
    edits = route in FORMS_FOR_EDITORS or (method != "GET" and route not in VIEWERS_MAY)
    if route in FOR_OWNERS or (who == "viewer" and edits):
        return 403
    return owners_status if method == "GET" else None


@pytest.mark.slow
def test_every_route_lets_each_visitor_do_their_part_and_no_more(site, api):
    ids = furnish(site, api, lambda text: f"{SECRET} {text}")
    ids["copies"] = ok(api.get(f"/imports/{ids['imports']}"))["experiment_id"]
    visitors = {"anonymous": httpx2.Client(timeout=300), "outsider": site.new_user()}
    for role in ("viewer", "editor"):
        visitors[role] = site.new_user()
        ok(api.post(f"/projects/{api.project_id}/members", json={"name": visitors[role].name, "role": role}))
    bodies, faults, paths = bodies_with_ids(ids), [], ok(api.get("/openapi.json"))["paths"]
    naming = {f"{kind[:-1]}_id": ids[kind] for kind in ("projects", "datasets", "experiments", "runs")}

    def call(client, route, **options):
        method, path = route.split()
        body = None if method in ("GET", "DELETE") else bodies.get(route, {})
        return client.request(method, site.url + filled(path, ids), json=body, **options)

    walk = sorted(
        (" ".join(each) for each in routes()), key=lambda it: (it == LEAVING, it.startswith("DELETE"))
    )
    for route in walk:
        owners = route in bodies and "by body"
        if route.startswith("GET"):
            owners = (reply := call(api, route)).status_code
            sent, operation = (
                reply.headers.get("content-type", ""),
                paths.get(route.split()[1], {}).get("get"),
            )
            if operation and owners == 200 and sent.partition(";")[0] not in media_types(operation):
                faults.append(f"{route} answers with {sent}, which it does not declare")
        if owners == 404 and route.count("{") == 1:
            faults.append(f"{route} gives even the owner 404, so it is not tested")
        for who, client in visitors.items():
            reply, allowed = call(client, route), expected(route, who, owners)
            status = reply.status_code
            if status >= 500 or (status != allowed if allowed else status in REFUSED):
                faults.append(f"{route} gives the {who} {status}")
            if route.startswith("DELETE") and route.endswith("{id}") and reply.is_success:
                api.post(f"{reply.url}/restore")
        if route.startswith("GET"):
            for name, id in naming.items():
                if SECRET in call(visitors["outsider"], route, params={name: id}).text:
                    faults.append(f"{route}?{name} shows the project to an outsider")

    assert not faults, "\n".join(faults)
    assert set(walk) >= OPEN_TO_ALL | BY_SECRET_LINK | FOR_ADMINISTRATORS | FOR_OWNERS | VIEWERS_MAY
    assert site.new_user(admin=True).get(f"/projects/{api.project_id}").status_code == 404


def media_types(operation):
    """Those declared for a reply that is no refusal."""
    replies = [reply for status, reply in operation["responses"].items() if status.startswith("2")]
    return {media for reply in replies for media in reply.get("content", ())}


def test_a_call_declares_the_media_type_of_every_format_that_it_offers(api):
    ours, checked = {"tex": "text/x-tex", "csv": "text/csv", "json": "application/json"}, 0
    ours["xlsx"] = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    for path, operations in ok(api.get("/openapi.json"))["paths"].items():
        for parameter in operations.get("get", {}).get("parameters", ()):
            if parameter["name"] == "format":
                options = parameter["schema"].get("anyOf", [parameter["schema"]])
                formats = [each for option in options for each in option.get("enum") or [option["const"]]]
                assert media_types(operations["get"]) == {ours[each] for each in formats}, path
                checked += 1

    assert checked > 5


def test_the_walk_knows_every_body_that_names_rows_outside_its_path(api):
    document = ok(api.get("/openapi.json"))
    naming = set()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            for content in operation.get("requestBody", {}).get("content", {}).values():
                shape = document["components"]["schemas"].get(
                    content["schema"].get("$ref", "").split("/")[-1], {}
                )
                if "{id}" not in path and any(
                    name.endswith(("_id", "_ids")) for name in shape.get("properties", ())
                ):
                    naming.add(f"{method.upper()} {path}")

    assert naming == bodies_with_ids(defaultdict(int)).keys()
