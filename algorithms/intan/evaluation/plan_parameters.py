"""A plan's settings as parameters, from which its form and its checks derive."""

from intan.catalogue.parameters import Choice, Integer, Number
from intan.evaluation.plan import Plan, Validation
from intan.messages import N_

PROTOCOLS: dict[Validation, str] = {
    "kfold": N_("Repeated k-fold"),
    "halves": N_("Repeated random halves"),
    "leave_one_out": N_("Leave one out"),
    "leave_one_group_out": N_("Leave one group out"),
    "test_table": N_("Separate test table"),
}
PLAN_PARAMETERS = (
    Choice(
        name="protocol",
        title=N_("Validation"),
        help=N_(
            "How rows are held out for testing. Only k-fold and halves can show a difference to be real."
        ),
        default=Plan.protocol,
        choices={str(key): title for key, title in PROTOCOLS.items()},
    ),
    Integer(
        name="folds",
        title=N_("Folds"),
        help=N_("The rows are dealt into this many parts, and each part is tested once."),
        default=Plan.folds,
        low=2,
        high=100,
    ),
    Integer(
        name="repeats",
        title=N_("Repeats"),
        help=N_("How many times the rows are dealt anew. More is steadier and slower."),
        default=Plan.repeats,
        low=1,
        high=100,
    ),
    Integer(
        name="seed",
        title=N_("Seed"),
        help=N_("The same seed gives the same splits and the same results."),
        default=Plan.seed,
        low=0,
        high=2**31 - 1,
    ),
    Number(
        name="equivalence",
        title=N_("Negligible difference"),
        help=N_("Methods whose scores differ by less than this count as equivalent."),
        default=Plan.equivalence,
        low=0,
        high=0.5,
    ),
)
