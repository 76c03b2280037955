"""Machines unlike the developer's: another system, a container's limits, a read-only disk, another layout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import needs, samples
from tests.support.site import INTAN, Site, environment

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
COMPARE_OWN = ["compare", "table.csv", "--algorithms", "mine.py", "--folds", "2", "--repeats", "1"]
CENTROID = (ROOT / "examples" / "centroid.py").read_text()


def python(script, *wrapper, env=None):
    done = subprocess.run([*wrapper, sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def after_mounting(commands):
    """Runs a program with mounts of its own."""
    needs.namespaces()
    return ["unshare", "-Urm", "sh", "-ec", f'{commands}; exec "$@"', "sh"]


def test_the_worker_imports_without_the_names_that_only_linux_has(tmp_path):
    script = """
import os, select, sys, termios
del termios.TCGETS, select.epoll, os.sched_getaffinity
import intan_worker.child, intan_worker.pool
sys.platform = "darwin"
print(intan_worker.pool.find_sandbox().fault)
"""
    assert python(script, env=environment(tmp_path)) == "The sandbox needs Linux."


def test_slots_and_memory_follow_the_containers_limits(tmp_path):
    limits = "echo 100000 100000 > cpu.max; mkdir memory; echo 4096 > memory/memory.limit_in_bytes"
    container = after_mounting(f"mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup; {limits}")
    script = "from intan_worker import pool, processes; print(pool.Pool().slots, processes.machine_memory())"

    assert python(script, *container, env=environment(tmp_path, sandbox="off")) == "1 4096"


@pytest.mark.parametrize("has_home", [True, False])
def test_a_read_only_install_compiles_its_kernels(tmp_path, has_home):
    source = ROOT / "algorithms"
    read_only = after_mounting(f"mount --bind '{source}' '{source}'; mount -o remount,bind,ro '{source}'")
    env = {"PATH": os.environ["PATH"], "HOME": str(source), "TMPDIR": str(tmp_path)}
    script = """
import numba, numpy as np
from intan.methods.clustering.geometry import nearest
print(nearest(np.array([[0.0], [9.0]]), np.array([[8.0], [1.0]]))[0])
"""
    assert (
        python(script, *read_only, env=env | ({"INTAN_HOME": str(tmp_path)} if has_home else {})) == "[1 0]"
    )
    assert any(tmp_path.rglob("*.nbi")) == has_home


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_is_not_utf8_is_refused_with_the_remedy(tmp_path, postgres, encoding):
    site = Site(tmp_path, database_url=postgres.new_database(encoding))

    refused = site.run(
        *(["migrate"] if encoding == "LATIN1" else ["serve", "--port", site.port]), timeout=300
    )

    assert refused.returncode == 2
    assert refused.stderr.startswith(f"The database's encoding is {encoding}, but IntAn needs UTF8.")


@pytest.mark.parametrize("kind", ["bubblewrap", "landlock"])
def test_an_own_algorithm_reaches_packages_of_a_second_environment_but_not_the_checkout(tmp_path, kind):
    needs.sandbox(kind)
    (tmp_path / "table.csv").write_text(samples.blobs(30))
    (tmp_path / "stray-1.0.dist-info").mkdir()  # As if something had been installed beside the data.
    private = [str(ROOT / "pyproject.toml"), str(tmp_path / "table.csv")]
    check = f"""
import numpy.polynomial, os, beside
for path in {private}:
    try:
        open(path)
    except OSError:
        continue
    raise SystemExit(path)
"""
    (tmp_path / "mine.py").write_text(CENTROID + check)
    (tmp_path / "beside").mkdir()
    (tmp_path / "beside" / "beside.py").touch()
    build = 'build-system = {requires = ["hatchling"], build-backend = "hatchling.build"}'
    (tmp_path / "beside" / "pyproject.toml").write_text(
        f'project = {{name = "beside", version = "1"}}\n{build}'
    )
    uv = [needs.uv(), "run", "--quiet", "--no-project", "--python", sys.executable, "--with", "./beside"]
    env = environment(tmp_path / "home", sandbox=kind) | {"PYTHONPATH": str(tmp_path)}

    done = subprocess.run(
        [*uv, "python", INTAN, *COMPARE_OWN], cwd=tmp_path, env=env, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert "mine v1" in done.stdout


def test_the_sandbox_needs_no_pidfd_open_and_tells_its_own_faults(tmp_path):
    needs.sandbox()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "python"], check=True)
    [packages] = tmp_path.glob("python/lib/*/site-packages")
    script = "from intan_worker.sandbox.self_test import find_sandbox; print(find_sandbox().fault)"

    def fault_without(name):
        borrowed = f"site.addsitedir({sysconfig.get_path('purelib')!r})"
        (packages / "lacking.pth").write_text(f"import os, site; vars(os).pop({name!r}, None); {borrowed}")
        command = [tmp_path / "python" / "bin" / "python", "-c", script]
        return subprocess.run(
            command, env=environment(tmp_path / "home"), capture_output=True, text=True
        ).stdout

    assert fault_without("pidfd_open") == "None\n"
    assert "has no attribute 'killpg'" in fault_without("killpg")
