"""What a test needs of the machine. Where that is absent the test skips, or in CI fails."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from intan_app.core.settings import settings
from intan_worker.sandbox.self_test import find_sandbox

NEEDS = "Needs "
# Debian's packages, where the name is not the program's. Most tests that need PostgreSQL go on to need Redis.
PACKAGES = {
    "bwrap": "bubblewrap",
    "docker": "docker-cli",
    "nginx": "nginx-light",
    "pdflatex": "texlive-lang-cyrillic texlive-latex-recommended",
    "pg_ctl": "postgresql redis-server",
    "soffice": "libreoffice-calc",
    "unshare": "util-linux",
}


def missing(what, remedy):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{NEEDS}{what}: {remedy}")


def program(name, *other_names):
    debian_postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([*debian_postgres, os.environ["PATH"], "/usr/sbin"])
    found = next(filter(None, (shutil.which(each, path=path) for each in (name, *other_names))), None)
    return found or missing(name, f"apt install {PACKAGES.get(name, name)}")


def uv():
    return os.environ.get("UV") or shutil.which("uv") or missing("uv", "pip install uv")


def namespaces():
    if subprocess.run([program("unshare"), "-Urm", "true"], capture_output=True).returncode:
        missing("user namespaces", "allow them in the kernel or the container")


def sandbox(kind="auto"):
    if kind == "bubblewrap":
        program("bwrap")
    if not _sandbox_works(kind):
        missing(
            f"a sandbox ({kind})",
            "apt install libseccomp2 bubblewrap, on a Linux that allows user namespaces and Landlock",
        )


@cache
def _sandbox_works(kind):
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, INTAN_HOME=home, INTAN_SANDBOX=kind):
        settings.cache_clear()
        try:
            return find_sandbox().kind is not None
        finally:
            settings.cache_clear()


@pytest.fixture(scope="session")
def public_data():
    """The folder of public tables, which the repository does not hold."""
    folder = os.environ.get("INTAN_DATA")
    if not (folder and Path(folder).is_dir()):
        missing("public tables", "set INTAN_DATA to their folder, as docs/benchmarks.md describes")
    return Path(folder)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    yield
    reasons = [
        report.longrepr[2].removeprefix("Skipped: ") for report in terminalreporter.stats.get("skipped", ())
    ]
    if needs := [reason.removeprefix(NEEDS) for reason in reasons if reason.startswith(NEEDS)]:
        terminalreporter.section("to run the skipped tests")
        for need in sorted(set(needs)):
            terminalreporter.line(f"{needs.count(need):4} for {need}")
