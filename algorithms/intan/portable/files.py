"""Write a fitted model as each kind of file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from intan.arrays import Floats
from intan.evaluation.fitted import FittedModel
from intan.evaluation.plan import Decision
from intan.i18n import _, say
from intan.messages import Message, Refusal, phrase
from intan.onnx_export.export import checked, graph_of
from intan.onnx_export.graph import Graph
from intan.portable import estimator
from intan.portable.card import Card
from intan.portable.kinds import Kind
from intan.portable.workbook import workbook
from intan.results.context import Context

OWN_CODE = phrase("model_own_code", "{method} is your own code, which a model's file cannot hold.")
NO_WORKBOOK = phrase(
    "workbook_no_method",
    "{method} cannot be a workbook. Linear models, naive Bayes, half-planes and single trees can, with the "
    "default gap filler and without rank scaling or batch correction.",
)


@dataclass
class Portable:
    fitted: FittedModel
    X: Floats  # The features of the table that it was fitted on.
    context: Context
    run_id: int
    decision: Decision
    rule: Sequence[Message]  # What fitting made of the decision.

    def content(self, kind: Kind) -> bytes:
        """Raises ``Refusal`` if the model cannot be such a file."""
        fitted, table = self.fitted, self.context.table
        if kind == "card":
            return self._card.html().encode()
        if fitted.candidate.own_algorithms:
            raise Refusal(OWN_CODE(method=fitted.candidate.title))
        if kind == "file":
            return estimator.packed(fitted, table, self._card.text())
        if kind == "workbook" and not self._is_formula:
            raise Refusal(NO_WORKBOOK(method=fitted.candidate.title))
        # Where there is no graph, asking again raises the reason.
        built = checked(self._graph or graph_of(fitted, self._blanks), fitted, self.X, self._blanks)
        if kind == "workbook":
            return workbook(built.graph, fitted, table, self._card)
        built.doc_string = self._card.text()
        return built.SerializeToString()

    @cached_property
    def _blanks(self) -> dict[str, str]:
        notations = {column.name: column.notation or {} for column in self.context.table.columns}
        return {name: notation["blank"] for name, notation in notations.items() if "blank" in notation}

    @cached_property
    def _graph(self) -> Graph | None:
        with suppress(Refusal):
            return graph_of(self.fitted, self._blanks)
        return None

    @property
    def _is_formula(self) -> bool:
        return self.fitted.candidate.entry.simple and self._graph is not None and not self._graph.holds_rows

    @cached_property
    def _card(self) -> Card:
        none, some = _("Holds no training rows."), _("Holds training rows or their values.")
        unknown, absent = _("May hold training rows or their values."), _("Not available for this model.")
        in_graph = absent if self._graph is None else some if self._graph.holds_rows else none
        # The fitted objects keep more than their answers need, such as a linear machine's support vectors.
        inner = getattr(self.fitted.pipeline[-1], "model_", None)
        bare = self._is_formula and not self.fitted.candidate.selector and not hasattr(inner, "support_")
        files = {
            _("Workbook"): none if self._is_formula else absent,
            "ONNX": in_graph,
            "Python": none if bare else some if in_graph == some else unknown,
        }
        rule = " ".join(map(say, self.rule))
        return Card.of(self.context, self.run_id, len(self.fitted.rows), self.decision, rule, files)
