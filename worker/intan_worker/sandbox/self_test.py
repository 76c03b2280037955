"""Find out, when a worker starts, which sandbox really works on its machine."""

import logging
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from intan.messages import phrase
from intan_app.core.jobs.models import Sandbox
from intan_app.core.settings import SandboxKind, settings
from intan_worker.sandbox.box import INSIDE, Box, Unavailable, configured_limits

log = logging.getLogger(__name__)

PREFERRED: tuple[SandboxKind, ...] = ("bubblewrap", "landlock")
PATIENCE_SECONDS = 60

SWITCHED_OFF = phrase("sandbox_switched_off", "The setting INTAN_SANDBOX is “off”.")
NEEDS_LINUX = phrase("sandbox_needs_linux", "The sandbox needs Linux.")
SELF_TEST_FAILED = phrase(
    "sandbox_self_test_failed",
    "It needs libseccomp with bubblewrap or Landlock, and its test found: {faults}.",
)


def find_sandbox(scratch: Path | None = None) -> Sandbox:
    wanted = settings().sandbox
    if wanted == "off":
        return Sandbox(None, SWITCHED_OFF())
    if sys.platform != "linux":
        return Sandbox(None, NEEDS_LINUX())
    faults = []
    for kind in PREFERRED if wanted == "auto" else (wanted,):
        try:
            _try(kind, scratch or settings().folder("scratch"))
        except Exception as error:  # Whatever is missing, the worker must start without it.
            faults.append(f"{kind}: {error}")
        else:
            log.info("Own algorithms run under %s.", kind)
            return Sandbox(kind)
    log.warning("Own algorithms are off. %s", "; ".join(faults))
    return Sandbox(None, SELF_TEST_FAILED(faults="; ".join(faults)))


def _try(kind: SandboxKind, scratch: Path) -> None:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        outside = Path(folder, "outside.txt")
        outside.write_text("No fold may read this.")
        box = Box(kind, Path(folder), replace(configured_limits(), seconds=PATIENCE_SECONDS))
        try:
            ending = box.run([str(INSIDE / "probe.py"), str(outside.resolve())])
        finally:
            box.stop()
    if ending.printed or ending.status != 0:
        raise Unavailable(ending.printed.strip().rpartition("\n")[2] or ending.breach or ending.status)
