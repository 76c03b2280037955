"""When two candidates are the same."""

from intan.evaluation import grids, titles
from intan.evaluation.plan import Candidate


def essence(candidate: Candidate) -> str:
    """Equal for candidates that differ only in whether defaults are spelt out."""
    steps = [
        step and (step.algorithm, titles.unset(step.entry) | step.params)
        for step in (candidate, candidate.imputer, candidate.selector)
    ]
    switches = (candidate.log, candidate.standardise_rows, candidate.categories)
    preparation = (candidate.scaling or candidate.default_scaling, *switches)
    return repr((steps, preparation, candidate.label, grids.search_space(candidate)))
