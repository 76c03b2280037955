"""The files that a model can become. The web process reads this, so it imports nothing heavy."""

from os import PathLike
from pathlib import Path
from typing import Literal

from intan.messages import Refusal, phrase

Kind = Literal["onnx", "workbook", "file", "card"]  # Each ends the path of its download.
SUFFIXES: dict[Kind, str] = {"onnx": ".onnx", "workbook": ".xlsx", "file": ".skops", "card": ".html"}
CARD_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

UNKNOWN_SUFFIX = phrase("model_unknown_suffix", "The name of a model's file must end in {suffixes:orq}.")


def file_kind(path: str | PathLike[str]) -> Kind:
    for kind, suffix in SUFFIXES.items():
        if Path(path).suffix.lower() == suffix:
            return kind
    raise Refusal(UNKNOWN_SUFFIX(suffixes=list(SUFFIXES.values())))
