"""Find the modules that extend a part of IntAn, so that adding one needs no list to be edited."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


def modules_in(package: str, pattern: str = "[!_]*.py") -> list[ModuleType]:
    """Import the files under ``package`` that match the glob ``pattern``, in the order of their names."""
    root = Path(import_module(package).__path__[0])
    names = (path.relative_to(root).with_suffix("").parts for path in sorted(root.glob(pattern)))
    return [import_module(".".join((package, *parts))) for parts in names]
