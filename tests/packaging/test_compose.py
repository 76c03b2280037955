"""docker-compose.yml, as far as it can be tested without a Docker engine."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import samples
from tests.support.needs import missing, program
from tests.support.services import eventually
from tests.support.site import INTAN, Site

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def configured(folder, env_file):
    docker = program("docker")
    if subprocess.run([docker, "compose", "version"], capture_output=True).returncode:
        missing("Docker Compose 2", "install Docker's Compose plug-in")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text(env_file)
    return subprocess.run(
        [docker, "compose", "config", "--format", "json"], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture
def services(tmp_path):
    return json.loads(configured(tmp_path, "POSTGRES_PASSWORD=chosen\n").stdout)["services"]


def test_there_is_no_default_password(tmp_path):
    refused = configured(tmp_path, "")

    assert refused.returncode != 0
    assert "Set POSTGRES_PASSWORD" in refused.stderr


def test_only_the_web_port_is_published_and_only_on_loopback(services):
    published = {
        name: [port["host_ip"] for port in service["ports"]]
        for name, service in services.items()
        if "ports" in service
    }

    assert published == {"web": ["127.0.0.1"]}


def test_postgres_allows_the_connections_of_two_large_workers_by_the_manuals_formula(services, postgres):
    _, *options = services["postgres"]["command"]
    asked = [program("postgres"), "-C", "max_connections", "-D", postgres.folder / "data", *options]

    assert int(subprocess.check_output(asked)) >= 2 * (2 * 64 + 8) + 30


def test_its_commands_make_a_working_team_server(services, tmp_path, postgres, broker):
    with Site(tmp_path) as site:
        here = {
            "postgresql://intan@postgres:5432/intan": postgres.new_database(),
            "redis://redis:6379/0": broker.url,
            "0.0.0.0": "127.0.0.1",
            "8000": str(site.port),
        }

        def arguments(name):
            intan, *rest = services[name]["command"]
            assert intan == "intan"
            return [here.get(word, word) for word in rest]

        site.env |= {name: here.get(value, value) for name, value in services["web"]["environment"].items()}
        assert site.run(*arguments("migrate")).returncode == 0
        for name in ("web", "worker", "worker"):
            site.start(*arguments(name))
        _, python, *check = (
            word.replace(":8000", f":{site.port}") for word in services["web"]["healthcheck"]["test"]
        )
        eventually(
            lambda: (
                subprocess.run([Path(INTAN).with_name(python), *check], capture_output=True).returncode == 0
            )
        )
        api = site.new_user()

        assert api.compare(api.upload(samples.patients()), "logistic")["verdict"]["kind"] == "winner"
        assert not site.store.is_sqlite
