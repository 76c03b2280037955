"""Fixtures live in tests/support; every module there whose name ends in `fixtures` is loaded."""

import os
from pathlib import Path

# Tests run side by side, one to a core.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

pytest_plugins = [
    f"tests.support.{path.stem}" for path in sorted(Path(__file__).parent.glob("support/*fixtures.py"))
]
