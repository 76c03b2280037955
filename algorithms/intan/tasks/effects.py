"""The analysis of effects, which any task with a target may list."""

from intan.evaluation.effects.found import Effects
from intan.evaluation.effects.importance import effects
from intan.results.views import AnalysisInput
from intan.tasks import TASKS


def compute(given: AnalysisInput) -> Effects:
    return effects(TASKS[given.resampling.plan.task], given.resampling, given.results[0], given.progress)
