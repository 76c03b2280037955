"""Nothing is discovered, so whatever a feature's folder holds must be in its declaration."""

import re
import subprocess
import sys
from pathlib import Path

import intan_app
from intan_app import features
from intan_app.core.feature import installed
from intan_app.core.web.templating import environment

SERVER = Path(intan_app.__file__).parent


def test_every_router_table_and_command_is_declared():
    written = {
        ".".join(path.relative_to(SERVER.parent).with_suffix("").parts)
        for path in SERVER.glob("*/*/*.py")
        if re.search(r'^router = |^commands = |^    __tablename__ = "', path.read_text("utf-8"), re.MULTILINE)
        and path.parent.name not in ("jobs", "blobs")  # The core imports these itself.
    }

    declared = {
        f"intan_app.{feature.folder}.{module}"
        for feature in features.FEATURES
        for module in (*feature.api, *feature.pages, *feature.commands, *feature.tables)
    }

    assert written == declared


def test_every_job_kind_is_declared():
    features.load()
    source = "".join(path.read_text("utf-8") for path in SERVER.rglob("*.py"))

    assert set(re.findall(r'JobKind\(\s*"(.+?)"', source)) == set(installed.job_kinds)


def test_every_slot_template_is_declared():
    features.load()

    written = environment().list_templates(filter_func=lambda path: "/slots/" in path)

    assert written == sorted(path for paths in installed.slots.values() for path in paths)


def test_the_command_starts_without_the_web_framework_or_the_database():
    script = """
import atexit, sys
from intan_app.cli import main
atexit.register(lambda: print({"fastapi", "sqlalchemy", "celery", "sklearn", "pandas"} & set(sys.modules)))
main()
"""

    printed = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True)

    assert "compare" in printed
    assert printed.splitlines()[-1] == "set()"
