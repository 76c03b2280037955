"""Every task's measures by key, in the order in which tables show them."""

from intan.discovery import modules_in
from intan.evaluation.results import Measure

MEASURES_OF: dict[str, dict[str, Measure]] = {
    module.__name__.split(".")[-2]: {measure.key: measure for measure in module.MEASURES}
    for module in modules_in("intan.tasks", "*/measure_phrases.py")
}
MEASURES: dict[str, Measure] = {key: measure for own in MEASURES_OF.values() for key, measure in own.items()}
