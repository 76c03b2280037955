"""Where numba keeps compiled kernels. With nowhere to write, it refuses even to define them."""

import atexit
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

VARIABLE = "NUMBA_CACHE_DIR"


def ensure_cache_folder() -> None:
    """Beside the source if that can be written. The choice is passed on to child processes."""
    if os.environ.get(VARIABLE) or os.access(Path(__file__).parent, os.W_OK):
        return
    os.environ[VARIABLE] = _writable_folder()
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _writable_folder() -> str:
    for parent in filter(None, (os.environ.get("INTAN_HOME"), str(user_cache_path("intan")))):
        folder = Path(parent, "compiled").expanduser().absolute()
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return str(folder)
    # Under a new name, since numba would run whatever another user had left under a known one.
    temporary = tempfile.mkdtemp(prefix="intan-compiled-")
    atexit.register(shutil.rmtree, temporary, ignore_errors=True)
    return temporary
