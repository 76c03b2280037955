"""A verdict speaks only of the candidates that finished, and must say so."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.evaluation import phrases
from algorithms.evaluation.plan import Candidate
from algorithms.evaluation.results import Verdict


def noting_failures(verdict: Verdict, failed: Sequence[Candidate]) -> Verdict:
    if not failed:
        return verdict
    note = phrases.LEFT_OUT(methods=[candidate.title for candidate in failed], count=len(failed))
    return replace(verdict, sentences=[*verdict.sentences, note])
