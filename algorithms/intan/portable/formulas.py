"""An ONNX graph, for one row, as a sheet of formulas. So a workbook computes what was checked as ONNX.

A missing value is "", and goes through arithmetic and comparisons as NaN does.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, TensorProto, helper, numpy_helper
from xlsxwriter.utility import xl_range_abs

from intan.evaluation.prediction_table import objects

LONGEST_INLINED = 100
LARGEST, SMALLEST = 1e300, 1e-300  # A sheet has no infinity, and no number much nearer to zero.
SPLITTER = 2**29 + 1  # Veltkamp's, which rounds to single precision.

TEMPLATES = {
    "Add": "({0}+{1})",
    "Sub": "({0}-{1})",
    "Mul": "({0}*{1})",
    "Div": "({0}/{1})",
    "Neg": "(-{0})",
    "Greater": "({0}>{1})",
    "Less": "({0}<{1})",
    "Equal": "({0}={1})",
    "Abs": "ABS({0})",
    "Exp": "EXP({0})",
    "Log": "LN({0})",
    "Sqrt": "SQRT({0})",
    "Max": "MAX({0},{1})",
    "Min": "MIN({0},{1})",
    "Not": "NOT({0})",
    "And": "AND({0},{1})",
    "Or": "OR({0},{1})",
}
NEUTRAL = {"Add": 0, "Sub": 0, "Mul": 1, "Div": 1, "And": True, "Or": False}
ABSORBING = {"Mul": 0, "And": False, "Or": True}

Values = NDArray[np.object_]  # Of formulas and constants.
_made = count()


@dataclass(eq=False)
class Formula:
    """A template, and the formulas, spans and constants that fill it. An input's has neither."""

    template: str
    parts: Sequence[Any] = ()
    may_be_missing: bool = False
    column: str | None = None  # The table's, if it depends on just one.
    order: int = field(default_factory=partial(next, _made))  # After all its parts.


@dataclass(eq=False)
class Block:
    """Lists that stand side by side on the sheet, such as values and their weights."""

    lists: Sequence[Sequence[Any] | Values]
    order: int = field(default_factory=partial(next, _made))


@dataclass(frozen=True)
class Span:
    block: Block
    at: int = 0


def formula(template: str, *parts: Any, may_be_missing: bool = False) -> Formula:
    columns = {part.column for part in parts if isinstance(part, Formula)}
    return Formula(template, parts, may_be_missing, columns.pop() if len(columns) == 1 else None)


@np.errstate(invalid="ignore")  # NaN among the constants.
def translated(graph: GraphProto) -> tuple[dict[str, Formula], list[Values]]:
    """The cell of each input, and the outputs."""
    inputs = {each.name: Formula("", may_be_missing=True, column=each.name) for each in graph.input}
    known = {each.name: numpy_helper.to_array(each).astype(object) for each in graph.initializer}
    known |= {name: objects([cell])[None] for name, cell in inputs.items()}
    for each in graph.input:
        if each.type.tensor_type.elem_type != TensorProto.STRING:
            cell = inputs[each.name]
            known[each.name][0, 0] = formula('IF(ISNUMBER({0}),{0},"")', cell, may_be_missing=True)
    for node in graph.node:
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        operator = OPERATORS.get(node.op_type) or _for_each(partial(_arithmetic, node.op_type))
        known[node.output[0]] = operator(*(known[name] for name in node.input), **attributes)
    return inputs, [known[each.name].ravel() for each in graph.output]


def _for_each(operator: Callable[..., Any]) -> Callable[..., Values]:
    return lambda *given, **attributes: np.frompyfunc(partial(operator, **attributes), len(given), 1)(*given)


def _arithmetic(name: str, *parts: Any) -> Any:
    if name in ABSORBING and ABSORBING[name] in parts:
        return ABSORBING[name]
    if name in NEUTRAL and parts[1] == NEUTRAL[name]:
        return parts[0]
    if name in ABSORBING and parts[0] == NEUTRAL[name]:
        return parts[1]
    unsure = [f'{{{at}}}=""' for at, part in enumerate(parts) if _may_be_missing(part)]
    if not unsure:
        return formula(TEMPLATES[name], *parts)
    compares = name in ("Greater", "Less", "Equal")
    instead = "FALSE" if compares else '""'
    template = f"IF(OR({','.join(unsure)}),{instead},{TEMPLATES[name]})"
    return formula(template, *parts, may_be_missing=not compares)


def _may_be_missing(value: Any) -> bool:
    return value.may_be_missing if isinstance(value, Formula) else value != value


def _is_missing(value: Any) -> Any:
    return formula('({0}="")', value) if _may_be_missing(value) else False


def _where(condition: Any, yes: Any, no: Any) -> Any:
    if not isinstance(condition, Formula):
        return yes if condition else no
    fills = (condition.template, *condition.parts) == ('({0}="")', no)
    if fills and yes != yes:
        return no
    missing = _may_be_missing(yes) or (_may_be_missing(no) and not fills)
    return formula("IF({0},{1},{2})", condition, yes, no, may_be_missing=missing)


def _cast(value: Any, to: int) -> Any:
    if to == TensorProto.FLOAT:
        return formula(f"({{0}}*{SPLITTER}-({{0}}*{SPLITTER}-{{0}}))", value)
    return formula("({0}*1)", value) if isinstance(value, Formula) else float(value)


def _level(text: Any, keys_strings: list[bytes], values_int64s: list[int], default_int64: int) -> Formula:
    """MATCH would ignore case, and take * and ? for wildcards."""
    block = Block([[key.decode() for key in keys_strings], [code - default_int64 for code in values_int64s]])
    return formula("({3}+SUMPRODUCT(EXACT({1},{0})*{2}))", text, Span(block), Span(block, 1), default_int64)


def _gather(table: Values, places: Values, axis: int) -> Values:
    if not any(isinstance(place, Formula) for place in places.flat):
        return table.take(places.astype(np.intp), axis)
    lists = table.reshape(len(table), -1).T
    block, missing = Block(list(lists)), any(map(_may_be_missing, table.flat))
    found = (
        formula("INDEX({0},{1}+1)", Span(block, at), place, may_be_missing=missing)
        for place in places.flat
        for at in range(len(lists))
    )
    return objects(found).reshape(places.shape + table.shape[1:])


def _weighted(row: Values, weights: Values) -> Values:
    """What weighs nothing is left out, so that the workbook does not ask for it."""
    used = weights != 0
    block = Block([row[0, used.any(axis=1)], *weights[used.any(axis=1)].T])

    def total(at: int) -> Any:
        if used[:, at].sum() > 1:
            return formula("SUMPRODUCT({0},{1})", Span(block), Span(block, at + 1))
        return _arithmetic("Mul", row[0, used[:, at].argmax()], weights[used[:, at].argmax(), at])

    return objects(map(total, range(weights.shape[1])))[None]


def _summed(values: Values, axes: Values, keepdims: int) -> Values:
    def total(items: Values) -> Values:
        return objects([formula("SUM({0})", Span(Block([items]))) if len(items) > 1 else items[0]])

    sums = np.apply_along_axis(total, axes[0], values)
    return sums if keepdims else sums.squeeze(axes[0])


def _softmax(row: Values, axis: int) -> Values:
    top = formula("MAX({0})", Span(Block(list(row))))
    powers = [formula("EXP(MAX({0}-{1},-700))", each, top) for each in row[0]]
    total = formula("SUM({0})", Span(Block([powers])))
    return objects(formula("({0}/{1})", each, total) for each in powers)[None]


OPERATORS: dict[str, Callable[..., Values]] = {
    "ArgMax": lambda row, **_: objects([formula("(MATCH(MAX({0}),{0},0)-1)", Span(Block(list(row))))]),
    "Cast": _for_each(_cast),
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
    "Gather": lambda table, places, axis=0: _gather(table, places, axis),
    "GatherElements": lambda row, places, axis: _gather(row[0], places, 0),
    "Identity": lambda values: values,
    "IsNaN": _for_each(_is_missing),
    "LabelEncoder": _for_each(_level),
    "MatMul": _weighted,
    "ReduceSum": _summed,
    "Softmax": _softmax,
    "Where": _for_each(_where),
}


class Layout:
    """Lays what the outputs need out as the ``rows`` of a sheet: a column's name in A, and cells from B."""

    def __init__(self, outputs: Sequence[Any], sheet: str) -> None:
        self._sheet, self.uses = sheet, Counter[Formula | Block]()
        waiting = [*outputs, *outputs]  # Twice, so that each has a cell of its own.
        while waiting:
            item = waiting.pop()
            if isinstance(item := item.block if isinstance(item, Span) else item, Formula | Block):
                self.uses[item] += 1
                waiting += _needs(item) if self.uses[item] == 1 else ()
        self.rows: list[tuple[str | None, list[Any]]] = []
        self._texts: dict[Formula, str] = {}
        self._tops: dict[Block, int] = {}

    def place(self, inputs: Mapping[Formula, str], first_row: int) -> None:
        """``inputs`` gives the address of each cell that is typed in."""
        self._texts |= inputs
        for item in sorted(self.uses.keys() - inputs.keys(), key=lambda item: item.order):
            row = first_row + len(self.rows)
            if isinstance(item, Block):
                self._tops[item] = row
                for cells in zip(*item.lists, strict=True):
                    self.rows.append((getattr(cells[0], "column", None), list(map(self._cell, cells))))
                continue
            self._texts[item] = item.template.format(*map(self._text, item.parts))
            if self.uses[item] > 1 or len(self._texts[item]) > LONGEST_INLINED:
                self.rows.append((item.column, [self._cell(item)]))
                self._texts[item] = f"B{row + 1}"

    def reference(self, output: Any) -> str:
        """For another sheet."""
        return f"{self._sheet}!{self._text(output)}" if isinstance(output, Formula) else self._text(output)

    def _cell(self, value: Any) -> Any:
        """A text or a number stands as it is."""
        plain = isinstance(value, str) or (not isinstance(value, Formula) and abs(value) < LARGEST)
        return value if plain else Formula("=" + self._text(value))

    def _text(self, value: Any) -> str:
        if isinstance(value, Formula):
            return self._texts[value]
        if isinstance(value, Span):
            top, column = self._tops[value.block], value.at + 1
            return xl_range_abs(top, column, top + len(value.block.lists[0]) - 1, column)
        return literal(value)


def literal(number: float) -> str:
    if number != number:
        return '""'
    size = float(np.clip(abs(number), SMALLEST, LARGEST)) if number else 0.0
    text = repr(size).upper().removesuffix(".0")
    return f"(-{text})" if number < 0 else text


def _needs(item: Formula | Block) -> Iterator[Any]:
    """Each as often as it is written."""
    if isinstance(item, Block):
        return (cell for cells in item.lists for cell in cells)
    return (part for at, part in enumerate(item.parts) for _ in range(item.template.count(f"{{{at}}}")))
