"""The time from `intan serve` to the first page, and the size of an installed IntAn.

INTAN_MLFLOW names the ``mlflow`` program, installed in an environment of its own.
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2

from benchmarks.measure import print_table
from tests.support.services import eventually, free_port
from tests.support.site import environment

ROOT = Path(__file__).parents[1]
STARTS = 3


def install(folder: Path) -> None:
    """As `make run` does: the locked dependencies, with their bytecode."""
    uv = os.environ.get("UV") or shutil.which("uv") or "uv"
    command = [uv, "sync", "--quiet", "--frozen", "--no-editable", "--python", sys.executable]
    command += ["--reinstall-package", "intan"]  # Else uv takes a wheel that it built from older source.
    subprocess.run(command, cwd=ROOT, env=os.environ | {"UV_PROJECT_ENVIRONMENT": str(folder)}, check=True)


def seconds_to_first_page(command: list[str], page: str, env: dict[str, str], folder: Path) -> float:
    port, started = free_port(), time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(
            [*command, "--port", str(port)], env=env, cwd=folder, process_group=0, **quiet
        ) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}") as client,
    ):
        try:
            eventually(lambda: client.get(page).is_success, ignoring=httpx2.TransportError)
            return time.perf_counter() - started
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder / "environment")
        megabytes = sum(file.lstat().st_size for file in (folder / "environment").rglob("*")) / 1e6
        intan = [str(folder / "environment" / "bin" / "intan"), "serve"]
        servers = {"IntAn": (intan, "/sign-in", environment(folder / "home"))}
        if mlflow := os.environ.get("INTAN_MLFLOW"):
            command = [mlflow, "server", "--workers", "1", "--backend-store-uri", "sqlite:///mlflow.sqlite"]
            alone = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
            servers["MLflow"] = (command, "/", os.environ | alone)
        rows = []
        for title, server in servers.items():
            first, *later = (seconds_to_first_page(*server, folder) for _ in range(1 + STARTS))
            rows.append([title, first, statistics.median(later)])
    print_table("Seconds from the command to the first page", ["Server", "First start", "Later starts"], rows)
    print(f"\nInstalled with its dependencies and their bytecode: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
