from algorithms.messages import counted, phrase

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

TOO_SMALL = phrase(
    "budget_too_small", "A budget of {budget} buys nothing: the cheapest feature, {feature:q}, costs {cost}."
)
KEPT_TOO_DEAR = phrase(
    "budget_kept_too_dear",
    "The features that must be kept cost {cost}, which is over the budget of {budget}. "
    "Raise the budget or keep fewer.",
)
FLOOR_TOO_HIGH = phrase(
    "budget_floor_too_high",
    "Within this budget the classes cannot be set {floor} apart. Lower the floor to {reachable} or less.",
)
CEILING_TOO_LOW = phrase(
    "budget_ceiling_too_low",
    "No affordable features keep every class's spread within {ceiling}. Raise the ceiling to {reachable} "
    "or more.",
)
OUT_OF_TIME = phrase(
    "budget_out_of_time", "The solver found no set of features in time. Raise its time limit."
)
PENALTY_CANNOT = phrase(
    "budget_penalty_cannot",
    "The penalty method handles only the maximin and priors objectives, without shared fees, a floor or a "
    "ceiling. Use the exact solver.",
)
NOT_PROVEN = phrase(
    "budget_not_proven",
    "The solver ran out of time, so the features bought are not proven to be the best. Their criterion is "
    "{value}; the best cannot be beyond {bound}.",
)
NOT_PROVEN_UNBOUNDED = phrase(
    "budget_not_proven_unbounded",
    "The solver ran out of time, so the features bought are not proven to be the best.",
)
RATIO_OF_TWO = phrase(
    "budget_ratio_of_two",
    "With two classes a single feature always has the best ratio, whatever the budget. "
    "Choose the maximin objective to make use of more.",
)

BUDGETS_LEFT_OUT = phrase("budget_left_out", "Some budgets were left out: {budgets}. {cause}")
