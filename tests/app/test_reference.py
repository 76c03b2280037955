"""Every call of the API has a summary and an example, and the examples are right."""

import json
import os
import re
import shlex
import subprocess

import pytest
from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter

from intan_app.site import create_site
from tests.support.furnished import furnish, kind_of
from tests.support.needs import program
from tests.support.site import ok


def calls(api):
    paths = ok(api.get("/openapi.json"))["paths"]
    return {(method.upper(), path): call for path in paths for method, call in paths[path].items()}


def example(call):
    return call["x-codeSamples"][0]["source"]


def test_every_call_has_a_summary_and_an_example(api):
    """Both come from the route: the first sentence of its docstring, and the ``example`` of its body."""
    found = calls(api)

    assert len(found) > 100
    assert [name for name, call in found.items() if not 10 < len(call["summary"]) <= 150] == []
    assert [name for name, call in found.items() if "-d null" in example(call)] == []
    assert example(found["POST", "/api/v1/projects/{id}/datasets"]).split() == [
        *("curl", "-X", "POST", '"$INTAN_URL/api/v1/projects/1/datasets?wait=60"', "\\"),
        *("-H", '"Authorization:', "Bearer", '$INTAN_TOKEN"', "\\", "-F", "file=@table.csv"),
    ]


@pytest.mark.slow
def test_every_example_body_is_one_that_its_route_takes(api):
    found, checked = calls(api), 0
    for route in iter_route_contexts(create_site().routes):
        for method in route.methods or ():
            if (call := found.get((method, route.path))) and " -d " in example(call):
                body = json.loads(shlex.split(example(call))[-1])
                TypeAdapter(route.body_field.field_info.annotation).validate_python(body)
                checked += 1

    assert checked == sum(
        "application/json" in call.get("requestBody", {}).get("content", ()) for call in found.values()
    )


@pytest.mark.slow
def test_the_examples_that_read_work_in_a_shell(site, tmp_path):
    program("curl")
    api = site.new_user(admin=True)
    ids, statuses = furnish(site, api), {}
    env = os.environ | {"INTAN_URL": site.url, "INTAN_TOKEN": api.token}
    for (method, path), call in calls(api).items():
        if method == "GET":
            command = example(call).replace("/1", f"/{ids.get(kind_of(path))}", 1)
            command = re.sub(r"_id=\d", f"_id={ids['experiments']}", command) + " -sw '\\n%{http_code}'"
            reply = subprocess.run(command, shell=True, env=env, cwd=tmp_path, capture_output=True, text=True)
            statuses[path] = reply.stdout[-3:]

    # A few need another task or another method, and the furnished table has no recordings or pictures.
    refused = {path: status for path, status in statuses.items() if status != "200" and "/rows/" not in path}
    assert set(refused.values()) <= {"409", "422"}, refused
    assert len(refused) < len(statuses) / 10, refused
