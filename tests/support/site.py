"""A real IntAn, started with its own commands, and a client for its API."""

import json
import os
import re
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import httpx2
from sqlalchemy import make_url

from intan_app import features
from intan_app.core.store.connection import Store
from intan_app.team.accounts import service as accounts
from tests.support.services import eventually, free_port

INTAN = str(Path(sys.executable).parent / "intan")


def environment(home, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("INTAN_")}
    return inherited | {
        f"INTAN_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items()
    }


def run_intan(*arguments, env=None, program=INTAN, **options):
    return subprocess.run([program, *map(str, arguments)], env=env, capture_output=True, text=True, **options)


class Site:
    """Keyword arguments are settings, as in ``Site(folder, job_seconds=1)``. Use it as a context manager."""

    def __init__(self, folder, program=INTAN, **settings):
        self.folder, self.program, self.port = Path(folder), program, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = environment(self.folder / "home", **{"demo": False, "slots": 2, **settings})
        self.log = self.folder / "log"
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise
        if "store" in vars(self):
            self.store.reader.dispose()

    def run(self, *arguments, **options):
        return run_intan(*arguments, env=self.env, program=self.program, cwd=self.folder, **options)

    def start(self, *arguments, env=None):
        with self.log.open("a") as log:
            command = [self.program, *map(str, arguments)]
            process = subprocess.Popen(command, env=env or self.env, cwd=self.folder, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self):
        self.web = self.start("serve", "--port", self.port)

        def is_up():
            assert self.web.poll() is None, self.log.read_text()
            return httpx2.get(f"{self.url}/healthz").is_success

        eventually(is_up, ignoring=httpx2.TransportError)
        return self

    def add_worker(self, slots=1):
        """A worker with a home of its own, as on another machine."""
        home = self.folder / f"worker-{len(self.processes)}"
        return self.start("worker", "--slots", slots, env=self.env | {"INTAN_HOME": str(home)})

    @property
    def sign_in_link(self):
        return re.findall(r"Sign in at (\S+)", self.log.read_text())[-1]

    @cached_property
    def store(self):
        features.load()
        sqlite = f"sqlite:///{self.env['INTAN_HOME']}/store/intan.sqlite"
        return Store(make_url(self.env.get("INTAN_DATABASE_URL", sqlite)))

    def new_user(self, name=None, admin=False):
        """A client for a new user. Its ``session`` is the value of a signed-in browser's cookie."""
        with self.store.writing() as db:
            user = accounts.add_user(db, name or f"user {uuid4().hex[:8]}", is_admin=admin)
            _, token = accounts.issue_credential(db, user, "api")
            _, session = accounts.issue_credential(db, user, "session")
        client = Api(self.url, token)
        client.user_id, client.name, client.session = user.id, user.name, session
        return client


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


class Api(httpx2.Client):
    def __init__(self, url, token):
        super().__init__(base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=600)
        self.site_url, self.token = url, token

    @cached_property
    def project_id(self):
        return ok(self.post("/projects", json={"name": "Tests"}))["id"]

    def upload(self, content, name="table.csv", **options):
        """The dataset, once it has been read or has failed. ``content`` is text, bytes or a path."""
        if isinstance(content, Path):
            content, name = content.read_bytes(), content.name
        path = f"/projects/{self.project_id}/datasets?wait=300"
        return ok(self.post(path, files={"file": (name, content)}, data={"options": json.dumps(options)}))

    def compare(self, dataset, *candidates, task="classification", wait=300, **plan):
        """The experiment, once it has ended. A candidate is a key or a whole description."""
        described = [{"algorithm": each} if isinstance(each, str) else each for each in candidates]
        body = {"dataset_ids": [dataset["id"]], "task": task, "candidates": described, **plan}
        return ok(self.post(f"/experiments?wait={wait}", json=body))


def worded(verdict):
    """Without the ids of runs, which differ between experiments."""
    return {part: value for part, value in verdict.items() if part not in ("recommended", "in_the_running")}
