"""The values of `--param`, handed out to the methods that take them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from intan.catalogue.costs import Costs
from intan.catalogue.entry import Role
from intan.catalogue.parameters import Choice, Number, Parameter, Switch
from intan.evaluation.checks import entry_for
from intan.evaluation.plan import OF_SELECTOR, Candidate, Decision, Step
from intan.messages import Refusal, phrase
from intan.tables.files import readable
from intan_app.core.settings import settings

NOT_AN_ASSIGNMENT = phrase(
    "not_an_assignment", "Write --param as NAME=VALUE or KEY.NAME=VALUE, not {text:q}."
)
PARAMETER_UNUSED = phrase("parameter_unused", "None of the chosen methods has the parameter {name:q}.")


class Assignments:
    """NAME=VALUE goes to whatever has such a parameter, KEY.NAME=VALUE to that method or analysis alone."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._values: dict[str, Any] = {}
        for text in texts:
            name, equals, value = text.partition("=")
            if not equals:
                raise Refusal(NOT_AN_ASSIGNMENT(text=text))
            self._values[name.strip()] = _parsed(value)
        self._unused = set(self._values)

    def of(self, key: str, parameters: Sequence[Parameter]) -> dict[str, Any]:
        values = {}
        for parameter in parameters:
            for name in (parameter.name, f"{key}.{parameter.name}"):
                if name in self._values:
                    values[parameter.name] = _value_for(parameter, self._values[name])
                    self._unused.discard(name)
        return values

    def step(self, method: Step, role: Role) -> Step:
        """An own algorithm goes by its name, as in ``mine.power=3``."""
        key = method.upload.name if method.upload else method.algorithm
        return replace(method, params=self.of(key, entry_for(method, role).parameters))

    def candidate(self, method: Step, role: Role, *, tune: bool, **preparation: Any) -> Candidate:
        """A list given for a single value is swept, or with ``tune`` is tuned."""
        params = self.step(method, role).params
        candidate = Candidate(method.algorithm, params, upload=method.upload, **preparation)
        candidate = candidate.naming(entry_for(method, role))
        names = [
            *params,
            *(OF_SELECTOR + name for name in (candidate.selector.params if candidate.selector else ())),
        ]
        several = {
            name: candidate.value(name)
            for name in names
            if isinstance(candidate.value(name), list)
            and isinstance(candidate.parameter(name), Number | Choice | Switch)
        }
        candidate = candidate.with_values({name: candidate.parameter(name).default for name in several})
        return replace(candidate, tune=several or True) if tune else replace(candidate, sweep=several)

    def check_all_used(self) -> None:
        for name in sorted(self._unused):
            raise Refusal(PARAMETER_UNUSED(name=name))


def _value_for(parameter: Parameter, value: Any) -> Any:
    """Costs may be given as the name of a file."""
    if isinstance(parameter, Costs) and isinstance(value, str):
        from intan.tasks.classification.cost_files import read_costs

        return read_costs(readable(Path(value)), value, settings().limits)
    return value


def decision_of(text: str | None) -> Decision:
    """From "own", KIND=VALUE or JSON. The plan's checks refuse whatever else it is."""
    if text is None or text == "own":
        return "own" if text else None
    if isinstance(whole := _parsed(text), dict):
        return whole
    kind, _equals, given = text.partition("=")
    value = _parsed(given)
    return {kind: {"false_negative": value} if kind == "costs" and not isinstance(value, dict) else value}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
