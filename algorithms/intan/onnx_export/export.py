"""Build a model's graph, and hand it out only if it answers as the model does."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from sklearn.utils import gen_batches

from intan.arrays import Floats
from intan.evaluation.fitted import FittedModel
from intan.i18n import say
from intan.messages import Refusal, phrase
from intan.onnx_export import classifiers, regressors
from intan.onnx_export.graph import (
    NUMBER,
    TEXT,
    Graph,
    Tensor,
    Unsupported,
    is_missing,
    op,
    side_by_side,
    where,
)
from intan.onnx_export.preparation import transformed
from intan.tasks.classification.model import Classifier
from intan.tasks.regression.model import RegressionModel

ANSWERS: dict[type, Any] = {Classifier: classifiers.add_answers, RegressionModel: regressors.add_answers}
CHECKED_ROWS = 2000
BATCH_ROWS = 200
HIDDEN_SHARE = 0.1  # Of the cells, when the rows are checked a second time, with gaps.
LEAST_AGREEMENT = 0.995  # Which of two equally near neighbours counts is a matter of rounding.
TOLERANCE = 1e-4

NO_ONNX = phrase(
    "onnx_no_method", "{method} cannot be exported to ONNX. Use the model in Python or by the API."
)
NO_ONNX_STEP = phrase(
    "onnx_no_step",
    "The preparation of {method} cannot be exported to ONNX. Use the default gap filler and no batch "
    "correction, or use the model in Python or by the API.",
)
ONNX_DIFFERS = phrase(
    "onnx_differs",
    "As ONNX, {method} would answer differently for {share:%} of its training rows, so it is not offered. "
    "Use the model in Python or by the API.",
)


def graph_of(model: FittedModel, blanks: Mapping[str, str]) -> Graph:
    """``blanks`` says what an empty cell means in the columns where it is no gap. Raises ``Refusal``."""
    if type(model) not in ANSWERS or model.candidate.own_algorithms:
        raise Refusal(NO_ONNX(method=model.candidate.title))
    graph = Graph(model.feature_names)
    columns = [_column(graph, name, model.levels.get(name), blanks.get(name)) for name in model.feature_names]
    X = _prepared(model, side_by_side(columns), np.zeros((1, len(columns))))
    try:
        ANSWERS[type(model)](model, X)
    except Unsupported:
        raise Refusal(NO_ONNX(method=model.candidate.title)) from None
    return graph


def checked(graph: Graph, model: FittedModel, table: Floats, blanks: Mapping[str, str]) -> onnx.ModelProto:
    """``table`` has the features of the table that the model was fitted on. Raises ``Refusal``."""
    facts = {"method": say(model.candidate.title), "classes": json.dumps(model.classes, ensure_ascii=False)}
    built = graph.model(facts | {"categories": json.dumps(model.levels, ensure_ascii=False)})
    rows = table[model.rows[:: -(-len(model.rows) // CHECKED_ROWS)]]
    hidden = np.random.default_rng(0).random(rows.shape) < HIDDEN_SHARE
    incomplete = np.where(hidden & [name not in blanks for name in model.feature_names], np.nan, rows)
    agreement = np.concatenate(list(_agreements(built, model, np.vstack([rows, incomplete])))).mean()
    if agreement < LEAST_AGREEMENT:
        raise Refusal(ONNX_DIFFERS(method=model.candidate.title, share=1 - agreement))
    return built


def _column(graph: Graph, name: str, levels: list[str] | None, blank: str | None) -> Tensor:
    if levels is None:
        numbers = graph.input(name, NUMBER, "A number; NaN if missing.")
        return numbers if blank is None else where(is_missing(numbers), float(blank), numbers)
    codes = {level: code for code, level in enumerate(levels)}
    codes |= {"": codes[blank]} if blank in codes else {}
    texts = graph.input(name, TEXT, "A category; any unknown text is missing.")
    numbering = {"keys_strings": [*codes], "values_int64s": [*codes.values()], "default_int64": len(levels)}
    return op("LabelEncoder", texts, domain="ai.onnx.ml", **numbering).look_up([*range(len(levels)), np.nan])


def _prepared(model: FittedModel, X: Tensor, sample: Floats) -> Tensor:
    for _name, step in model.pipeline.steps[:-1]:
        try:
            X = transformed(step, X, sample.shape[1])
        except Unsupported:
            raise Refusal(NO_ONNX_STEP(method=model.candidate.title)) from None
        sample = step.transform(sample)
    return X


def _agreements(built: onnx.ModelProto, model: FittedModel, rows: Floats) -> Iterator[Any]:
    """For each row, whether ONNX's reference implementation gives the model's answer and figures."""
    evaluator = ReferenceEvaluator(built)
    for batch in gen_batches(len(rows), BATCH_ROWS):
        X, inputs = rows[batch], {}
        for name, cells in zip(model.feature_names, X.T[..., None], strict=True):
            levels = model.levels.get(name)
            inputs[name] = (
                cells
                if levels is None
                else np.array([*levels, ""])[np.nan_to_num(cells, nan=-1).astype(np.intp)]
            )
        with np.errstate(all="ignore"):  # Both sides of each choice are computed.
            found: Any = evaluator.run(None, inputs)
        expected = model.decide(X)
        if expected.probabilities is None:
            yield np.isclose(found[0], expected.labels, rtol=1e-9, atol=TOLERANCE * np.std(expected.labels))
        else:
            close = np.isclose(found[1], expected.probabilities, rtol=0, atol=TOLERANCE).all(axis=1)
            yield close & (found[0] == np.array(model.classes)[expected.labels])
