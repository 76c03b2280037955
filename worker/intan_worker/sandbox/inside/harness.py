"""Makes an uploaded Python class speak the file protocol. It shares a process with that class,
so nothing that it writes is trusted."""

import inspect
import json
import random
import sys
import traceback
import types
import typing
from pathlib import Path
from typing import Any

import numpy as np

MODULE = "uploaded"
KINDS = {bool: "switch", int: "integer", float: "number"}


def main(action: str, filename: str) -> int:
    try:
        {"describe": describe, "answer": answer}[action](filename)
    except SystemExit as early:
        return early.code if isinstance(early.code, int) else 0 if early.code is None else _report(filename)
    except BaseException:
        return _report(filename)
    return 0


def describe(filename: str) -> None:
    """Write what a program's manifest would say."""
    algorithm = _load(filename)
    model, given = algorithm(), getattr(algorithm, "PARAMETERS", {})
    task = _task(algorithm)
    found = {
        name: _parameter(argument) | given.get(name, {})
        for name, argument in inspect.signature(algorithm, eval_str=True).parameters.items()
        if name != "random_state"
    }
    manifest = {
        "task": task,
        "description": (algorithm.__doc__ or "").strip().partition("\n")[0][:300],
        "parameters": {name: each for name, each in found.items() if "type" in each or "choices" in each},
        "scaling": getattr(algorithm, "SCALING", "standard"),
        "scores": _score_kind(model) if task == "classification" else "none",
        "new_objects": task == "clustering" and hasattr(model, "predict"),
    }
    Path("description.json").write_text(json.dumps(manifest))


def answer(filename: str) -> None:
    asked = json.loads(Path("question.json").read_text())
    X, y, test = (
        np.load(path) if path.exists() else None
        for path in map(Path, ("train.npy", "classes.npy", "test.npy"))
    )
    random.seed(asked["seed"])
    np.random.seed(asked["seed"])  # noqa: NPY002 (the author's code may draw from the global generator)
    algorithm = _load(filename)
    seeded = (
        {"random_state": asked["seed"]} if "random_state" in inspect.signature(algorithm).parameters else {}
    )
    model = algorithm(**asked["params"], **seeded)
    if asked["task"] == "clustering":
        _write("output.csv", [*_clusters(model, X), *(() if test is None else model.predict(test))])
        return
    model.fit(X, y)
    _write("output.csv", model.get_support() if asked["task"] == "selection" else model.predict(test))
    if asked["scores"] == "probabilities":
        _write("scores.csv", model.predict_proba(test))
    elif asked["scores"] == "decisions":
        scores = np.asarray(model.decision_function(test))
        _write("scores.csv", np.column_stack([-scores, scores]) if scores.ndim == 1 else scores)


def _load(filename: str) -> Any:
    """The class named by ``ALGORITHM``, else the last one in the file that can be fitted."""
    module = sys.modules[MODULE] = types.ModuleType(MODULE)
    module.__file__ = filename
    exec(compile(Path(filename).read_bytes(), filename, "exec"), vars(module))
    if hasattr(module, "ALGORITHM"):
        return module.ALGORITHM
    for found in reversed(vars(module).values()):
        if isinstance(found, type) and found.__module__ == MODULE and _task(found):
            return found
    raise TypeError("The file defines no class with fit and one of predict, fit_predict or get_support.")


def _task(algorithm: type) -> str | None:
    if hasattr(algorithm, "fit_predict"):
        return "clustering"
    if not hasattr(algorithm, "fit"):
        return None
    if hasattr(algorithm, "get_support"):
        return "selection"
    if not hasattr(algorithm, "predict"):
        return None
    regresses = "RegressorMixin" in (each.__name__ for each in algorithm.__mro__)
    return getattr(algorithm, "TASK", "regression" if regresses else "classification")


def _score_kind(model: Any) -> str:
    if hasattr(model, "predict_proba"):
        return "probabilities"
    return "decisions" if hasattr(model, "decision_function") else "none"


def _clusters(model: Any, X: Any) -> Any:
    labels = model.fit_predict(X)
    return [None] if labels is None else labels


def _parameter(argument: inspect.Parameter) -> dict[str, Any]:
    """Its type is that of the annotation, else of the default. One of another type gets no field."""
    default = argument.default.item() if isinstance(argument.default, np.generic) else argument.default
    found = {"default": default}
    if isinstance(default, float) and not np.isfinite(default):
        return found
    union = typing.get_origin(argument.annotation) in (typing.Union, types.UnionType)
    for option in (
        *(typing.get_args(argument.annotation) if union else [argument.annotation]),
        type(default),
    ):
        if typing.get_origin(option) is typing.Literal and isinstance(default, str | None):
            return found | {"choices": [each for each in typing.get_args(option) if isinstance(each, str)]}
        if option in KINDS and isinstance(default, int | float | None):
            return found | {"type": "number" if isinstance(default, float) else KINDS[option]}
    return found | ({"type": "integer"} if argument.name == "n_clusters" else {})


def _write(name: str, answers: Any) -> None:
    rows = np.atleast_1d(answers).tolist()
    cells = (row if isinstance(row, list) else [row] for row in rows)
    lines = (",".join(str(int(cell) if isinstance(cell, bool) else cell) for cell in row) for row in cells)
    Path(name).write_text("\n".join(lines))


def _report(filename: str) -> int:
    """Print the author's part of the traceback, and sum it up in a file."""
    error: Any = sys.exception()
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    libraries = f"{Path(np.__file__).parents[1]}/"
    print("".join(report.format()).replace(libraries, ""), end="", file=sys.stderr)
    lines = [frame.lineno for frame in report.stack if frame.filename == filename]
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    place = f" ({filename}, line {lines[-1]})" if lines else ""
    Path("failure.txt").write_text(f"{kind}: {' '.join(str(error).split())[:400]}{place}", errors="replace")
    return 1
