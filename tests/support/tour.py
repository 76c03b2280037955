"""Every page and tab of a furnished project."""

from tests.support.furnished import filled, routes
from tests.support.site import ok

NOT_PAGES = ("/api/", "/healthz", "/readyz", "/metrics", "/welcome/", "/join/", "/shared/")


def pages(api, ids):
    experiments = ok(api.get("/experiments"))["items"]
    chosen = "&".join(f"experiment_id={each['id']}" for each in experiments)
    paths = [
        filled(path, ids) for method, path in routes() if method == "GET" and not path.startswith(NOT_PAGES)
    ]
    paths = [f"{path}?{chosen}" if path == "/side-by-side" else path for path in paths]
    paths.append(f"/runs/{ids['runs']}/model?prediction={ids['predictions']}")
    explore = f"/datasets/{ids['datasets']}/explore"
    paths += [f"{explore}?tab={tab['key']}" for tab in ok(api.get(explore))["tabs"][1:]]
    for experiment in experiments[1:]:  # The newest is an imported copy.
        path = f"/experiments/{experiment['id']}"
        paths += [f"{path}?tab={tab['key']}" for tab in ok(api.get(f"{path}/tabs"))["items"]]
        for run in ok(api.get(path))["results"][:3]:
            path = f"/runs/{run['run_id']}"
            paths += [f"{path}?tab={tab['key']}" for tab in ok(api.get(path))["tabs"]]
    return paths
