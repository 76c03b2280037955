"""Typed parameters, from which forms, validation and reference pages derive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, ClassVar

from intan.messages import Refusal, phrase

NOT_WHOLE = phrase("not_whole", "{name:q} must be a whole number, not {value:q}.")
NOT_A_NUMBER = phrase("not_a_number", "{name:q} must be a number, not {value:q}.")
OUT_OF_RANGE = phrase("out_of_range", "{name:q} must be between {low} and {high}, not {value}.")
NOT_A_CHOICE = phrase("not_a_choice", "{name:q} must be {choices:orq}, not {value:q}.")
NOT_A_SWITCH = phrase("not_a_switch", "{name:q} must be true or false, not {value:q}.")
NOT_FEATURES = phrase("not_features", "{name:q} must be a list of column names, not {value:q}.")


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """One constructor argument. ``optional`` admits ``None``, which ``help`` must then explain."""

    kind: ClassVar[str]
    name: str
    title: str
    help: str
    default: Any
    optional: bool = False  # Always so if the default is ``None``.
    symbol: str | None = None  # Stands for the title in a candidate's name, as in "k = 7".

    def __post_init__(self) -> None:
        object.__setattr__(self, "optional", self.optional or self.default is None)

    def checked(self, value: Any) -> Any:
        return None if value is None and self.optional else self._checked(value)

    def arguments(self, value: Any, sources: Sequence[str]) -> dict[str, Any]:
        """Constructor arguments for an estimator whose inputs come from the table columns ``sources``."""
        return {self.name: value}

    def _checked(self, value: Any) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    kind: ClassVar[str] = "number"
    low: float
    high: float

    def _checked(self, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise Refusal(NOT_A_NUMBER(name=self.name, value=str(value)), self.name)
        if not self.low <= value <= self.high:  # type: ignore[operator]
            refusal = OUT_OF_RANGE(name=self.name, low=self.low, high=self.high, value=str(value))
            raise Refusal(refusal, self.name)
        return float(value)


@dataclass(frozen=True, kw_only=True)
class Integer(Number):
    kind: ClassVar[str] = "integer"

    def _checked(self, value: Any) -> int:
        if not (isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())):
            raise Refusal(NOT_WHOLE(name=self.name, value=str(value)), self.name)
        return int(super()._checked(value))


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    kind: ClassVar[str] = "choice"
    choices: Mapping[str, str] = field(default_factory=dict)  # Value to title.

    def _checked(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.choices:
            refusal = NOT_A_CHOICE(name=self.name, choices=list(self.choices), value=str(value))
            raise Refusal(refusal, self.name)
        return value


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    kind: ClassVar[str] = "switch"

    def _checked(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise Refusal(NOT_A_SWITCH(name=self.name, value=str(value)), self.name)
        return value


@dataclass(frozen=True, kw_only=True)
class Features(Parameter):
    """Columns by name. The estimator receives their positions in its own input."""

    kind: ClassVar[str] = "features"

    def arguments(self, value: Any, sources: Sequence[str]) -> dict[str, Any]:
        wanted = set(value or ())
        return {self.name: tuple(position for position, name in enumerate(sources) if name in wanted)}

    def _checked(self, value: Any) -> list[str]:
        if not isinstance(value, list | tuple) or not all(isinstance(name, str) for name in value):
            raise Refusal(NOT_FEATURES(name=self.name, value=str(value)), self.name)
        return list(value)
