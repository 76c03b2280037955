"""Write an ONNX graph as one writes numpy."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

OPSETS = {"": 18, "ai.onnx.ml": 2}
IR_VERSION = 8
ROWS = "rows"

NUMBER, TEXT, INDEX = TensorProto.DOUBLE, TensorProto.STRING, TensorProto.INT64


class Unsupported(Exception):
    """A part of the model has no counterpart here."""


class Graph:
    def __init__(self, columns: Collection[str]) -> None:
        self.holds_rows = False  # Whether training rows, or their values, are among its constants.
        self._taken = set(columns)
        self._names = (name for number in count() if (name := f"t{number}") not in self._taken)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, about: str) -> "Tensor":
        self._inputs.append(helper.make_tensor_value_info(name, kind, [ROWS, 1], about))
        return Tensor(self, name)

    def output(self, name: str, tensor: "Tensor", kind: int, *shape: int) -> None:
        while name in self._taken:  # By a column.
            name += "_"
        self._nodes.append(helper.make_node("Identity", [tensor.name], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, kind, [ROWS, *shape]))

    def constant(self, values: ArrayLike) -> "Tensor":
        """Python's whole numbers and numpy's become indices, so write a number as a float."""
        array = np.asarray(values)
        kinds: dict[str, Any] = {"f": np.float64, "i": np.int64, "u": np.int64, "U": object}
        array = array.astype(kinds.get(array.dtype.kind, array.dtype))
        self._constants.append(numpy_helper.from_array(array, name := next(self._names)))
        return Tensor(self, name)

    def node(self, op: str, given: Sequence[Any], results: int = 1, **attributes: Any) -> list["Tensor"]:
        inputs = [(each if isinstance(each, Tensor) else self.constant(each)).name for each in given]
        outputs = [next(self._names) for _ in range(results)]
        self._nodes.append(helper.make_node(op, inputs, outputs, **attributes))
        return [Tensor(self, name) for name in outputs]

    def model(self, facts: Mapping[str, str]) -> onnx.ModelProto:
        graph = helper.make_graph(self._nodes, "model", self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid(*each) for each in OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION, producer_name="IntAn")
        helper.set_model_props(model, dict(facts))
        return model


def op(name: str, *given: Any, **attributes: Any) -> "Tensor":
    """One operator, on tensors and constants. At least one is a tensor."""
    graph = next(each.graph for each in given if isinstance(each, Tensor))
    return graph.node(name, given, **attributes)[0]


@dataclass(frozen=True, eq=False)
class Tensor:
    graph: Graph
    name: str

    __array_ufunc__ = None  # So that an array on the left leaves the operation to us.

    def __add__(self, other: Any) -> "Tensor":
        return op("Add", self, other)

    def __radd__(self, other: Any) -> "Tensor":
        return op("Add", other, self)

    def __sub__(self, other: Any) -> "Tensor":
        return op("Sub", self, other)

    def __rsub__(self, other: Any) -> "Tensor":
        return op("Sub", other, self)

    def __mul__(self, other: Any) -> "Tensor":
        return op("Mul", self, other)

    def __truediv__(self, other: Any) -> "Tensor":
        return op("Div", self, other)

    def __matmul__(self, other: Any) -> "Tensor":
        return op("MatMul", self, other)

    def __neg__(self) -> "Tensor":
        return op("Neg", self)

    def __abs__(self) -> "Tensor":
        return op("Abs", self)

    def __gt__(self, other: Any) -> "Tensor":
        return op("Greater", self, other)

    def __lt__(self, other: Any) -> "Tensor":
        return op("Less", self, other)

    def __invert__(self) -> "Tensor":
        return op("Not", self)

    def __and__(self, other: Any) -> "Tensor":
        return op("And", self, other)

    def __or__(self, other: Any) -> "Tensor":
        return op("Or", self, other)

    def columns(self, positions: ArrayLike) -> "Tensor":
        return op("Gather", self, np.asarray(positions, dtype=np.int64), axis=1)

    def look_up(self, table: ArrayLike) -> "Tensor":
        """The rows of ``table`` at these indices."""
        return op("Gather", table, self, axis=0)

    def to(self, kind: int) -> "Tensor":
        return op("Cast", self, to=kind)

    def widened(self) -> "Tensor":
        """With a new second axis of length 1."""
        return op("Unsqueeze", self, [1])

    def sum(self, axis: int = 1, *, keep: bool = True) -> "Tensor":
        return op("ReduceSum", self, [axis], keepdims=int(keep))

    def best(self) -> "Tensor":
        return op("ArgMax", self, axis=1, keepdims=0)

    def smallest(self, k: int) -> list["Tensor"]:
        """In each row, rising, and their positions."""
        return self.graph.node("TopK", [self, [k]], 2, axis=1, largest=0)


def where(condition: Tensor | ArrayLike, yes: Any, no: Any) -> Tensor:
    return op("Where", condition, yes, no)


def is_missing(X: Tensor) -> Tensor:
    return op("IsNaN", X)


def side_by_side(parts: Sequence[Tensor]) -> Tensor:
    return op("Concat", *parts, axis=1)


def clip(X: Tensor, low: float, high: float) -> Tensor:
    """NaN stays NaN."""
    low, high = float(low), float(high)
    return where(low > X, low, where(high < X, high, X))


def exp(X: Tensor) -> Tensor:
    return op("Exp", X)


def log(X: Tensor) -> Tensor:
    return op("Log", X)


def sqrt(X: Tensor) -> Tensor:
    return op("Sqrt", op("Max", X, 0.0))


def signed(X: Tensor, size: Tensor) -> Tensor:
    return where(X < 0.0, -size, size)


def softmax(X: Tensor) -> Tensor:
    return op("Softmax", X, axis=1)


def zeros(X: Tensor) -> Tensor:
    """A column of indices, with a row for each of ``X``."""
    return is_missing(X.columns([0])).to(INDEX) * 0
