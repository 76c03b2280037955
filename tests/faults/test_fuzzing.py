"""Schemathesis on our own OpenAPI document, with the ids of real rows so that it gets past the door."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.furnished import furnish
from tests.support.site import Site

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3000)]

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "15")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def configuration(ids):
    common = {"path.user_id": ids["users"], "query.wait": 0}
    lines = ["[parameters]", *(f'"{name}" = {value}' for name, value in common.items())]
    for kind, id in ids.items():
        lines += [
            "[[operations]]",
            f'include-path-regex = "^/api/v1/{kind}/"',
            f'parameters = {{"path.id" = {id}}}',
        ]
    return "\n".join(lines)


def test_no_request_gives_a_fault_or_a_reply_outside_the_schema(tmp_path, database_url):
    database = {"database_url": database_url} if database_url else {}
    with Site(tmp_path, slots=1, job_seconds=120, **database) as site:
        api = site.serve().new_user(admin=True)
        ids = furnish(site, api)
        (tmp_path / "schemathesis.toml").write_text(configuration(ids))
        hooks = Path(__file__).with_name("fuzzing_hooks.py")
        env = os.environ | {"SCHEMATHESIS_HOOKS": str(hooks), "FURNISHED_IDS": json.dumps(ids)}
        command = [
            Path(sys.executable).with_name("schemathesis"),
            *("run", f"{site.url}/api/v1/openapi.json", "--header", f"Authorization: Bearer {api.token}"),
            *("--checks", CHECKS, "--phases", "examples,coverage,fuzzing", "--max-examples", EXAMPLES),
            *(
                "--seed",
                "1",
                "--no-shrink",
                "--suppress-health-check",
                "all",
                "--generation-database",
                "none",
            ),
            *("--request-timeout", "120", "--no-color"),
        ]

        # Deleting comes last, or all after it would meet only 404.
        for selection in ("--exclude-method", "--include-method"):
            run = subprocess.run(
                [*command, selection, "DELETE"], cwd=tmp_path, env=env, capture_output=True, text=True
            )
            (tmp_path / f"report{selection}").write_text(run.stdout)
            assert run.returncode == 0, run.stdout + run.stderr
