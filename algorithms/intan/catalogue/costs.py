"""What features cost, as users state it: by column name, with fees that some of them share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NotRequired, TypedDict

from intan.catalogue.parameters import Parameter
from intan.messages import Message, Refusal, counted, phrase

MOST_MONEY = 10**12

NOT_COSTS = phrase(
    "budget_not_costs",
    "Costs are a list with one item per feature, each with “feature” and “cost”, and optionally “group” "
    "and “group_cost”.",
)
BAD_COST = phrase(
    "budget_bad_cost", "The cost of {feature:q} must be a number from 0 to {most}, not {value:q}."
)
BAD_FEE = phrase(
    "budget_bad_fee",
    "The shared fee of {feature:q} is part of its cost, so it must be a number from 0 to {cost}, "
    "not {value:q}.",
)
PRICED_TWICE = phrase("budget_priced_twice", "{feature:q} has two costs. Keep one.")
FEE_WITHOUT_GROUP = phrase(
    "budget_fee_without_group", "{feature:q} has a shared fee but no group. Name the group that shares it."
)
GROUP_WITHOUT_FEE = phrase("budget_group_without_fee", "The group {group:q} has no shared fee. Give it one.")
FEES_DIFFER = phrase(
    "budget_fees_differ", "The group {group:q} has different shared fees: {fees}. Give its members the same."
)
UNPRICED = counted(
    "budget_unpriced",
    "No cost is given for the feature {features:q}. Add it, or check the spelling.",
    "No cost is given for the features {features:q}. Add them, or check the spelling.",
)


class Cost(TypedDict):
    feature: str
    cost: float  # Of this feature bought alone, so with its group's fee.
    group: NotRequired[str]
    group_cost: NotRequired[float]  # Paid once, however many of the group are bought.


@dataclass(frozen=True, kw_only=True)
class Costs(Parameter):
    """A list of ``Cost``. It must cover every feature, so that a misspelt name cannot make one cheap."""

    kind: ClassVar[str] = "costs"
    features: Sequence[str] = ()  # Those to be covered, if the table is known already.

    def arguments(self, value: Any, sources: Sequence[str]) -> dict[str, Any]:
        if not value:
            return {self.name: None, "sources": tuple(sources)}
        listed = costs_of(sources, value)
        members: dict[tuple[str, float], list[int]] = {}
        for position, item in enumerate(listed):
            if "group" in item:
                members.setdefault((item["group"], item["group_cost"]), []).append(position)
        return {
            self.name: tuple(item["cost"] for item in listed),
            "fees": tuple((fee, tuple(positions)) for (_, fee), positions in members.items()),
            "sources": tuple(sources),
        }

    def _checked(self, value: Any) -> list[Cost]:
        if not isinstance(value, list | tuple) or not all(map(_is_cost, value)):
            raise _refusal(NOT_COSTS())
        fees = _group_fees(value)
        checked: dict[str, Cost] = {}
        for item in value:
            feature, cost = item["feature"], item["cost"]
            if feature in checked:
                raise _refusal(PRICED_TWICE(feature=feature))
            checked[feature] = Cost(feature=feature, cost=float(cost))
            if group := item.get("group"):
                if fees[group] > cost:
                    raise _refusal(BAD_FEE(feature=feature, cost=cost, value=fees[group]))
                checked[feature].update({"group": group, "group_cost": fees[group]})
        listed = list(checked.values())
        return costs_of(self.features, listed) if self.features and listed else listed


def costs_of(features: Sequence[str], costs: Sequence[Cost]) -> list[Cost]:
    """The cost of each feature. Letter case and padding do not matter, nor do costs of other columns."""
    exact = {item["feature"]: item for item in costs}
    loose: dict[str, list[Cost]] = {}
    for item in costs:
        loose.setdefault(_plain(item["feature"]), []).append(item)
    found = {name: [exact[name]] if name in exact else loose.get(_plain(name), []) for name in features}
    if missing := [name for name, items in found.items() if not items]:
        raise _refusal(UNPRICED(features=missing, count=len(missing)))
    for name, items in found.items():
        if len(items) > 1:
            raise _refusal(PRICED_TWICE(feature=name))
    return [{**found[name][0], "feature": name} for name in features]


def _group_fees(items: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """Each group's fee, which one member at least must state. Checks every amount on the way."""
    stated: dict[str, set[float]] = {item["group"]: set() for item in items if item.get("group")}
    for item in items:
        feature, cost, fee = item["feature"], item["cost"], item.get("group_cost")
        if not _is_money(cost):
            raise _refusal(BAD_COST(feature=feature, most=MOST_MONEY, value=str(cost)))
        if fee is not None and not _is_money(fee):
            raise _refusal(BAD_FEE(feature=feature, cost=cost, value=str(fee)))
        if fee and not item.get("group"):
            raise _refusal(FEE_WITHOUT_GROUP(feature=feature))
        if fee is not None and item.get("group"):
            stated[item["group"]].add(float(fee))
    for group, fees in stated.items():
        if len(fees) != 1:
            raise _refusal(
                FEES_DIFFER(group=group, fees=sorted(fees)) if fees else GROUP_WITHOUT_FEE(group=group)
            )
    return {group: fee for group, (fee,) in stated.items()}


def _is_cost(item: Any) -> bool:
    return (
        isinstance(item, Mapping)
        and Cost.__required_keys__ <= item.keys() <= Cost.__annotations__.keys()
        and isinstance(item["feature"], str)
        and isinstance(item.get("group"), str | None)
    )


def _is_money(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= MOST_MONEY


def _plain(name: str) -> str:
    return " ".join(name.split()).casefold()


def _refusal(message: Message) -> Refusal:
    return Refusal(message, "costs")
