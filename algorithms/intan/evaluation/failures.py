"""A verdict speaks only of the candidates that finished, and must say so."""

from collections.abc import Sequence
from dataclasses import replace

from intan.evaluation.plan import Candidate
from intan.evaluation.results import Verdict
from intan.messages import counted

LEFT_OUT = counted(
    "verdict_left_out",
    "{methods} did not finish and is not part of this comparison.",
    "{methods} did not finish and are not part of this comparison.",
)


def noting_failures(verdict: Verdict, failed: Sequence[Candidate]) -> Verdict:
    if not failed:
        return verdict
    note = LEFT_OUT(methods=[candidate.title for candidate in failed], count=len(failed))
    return replace(verdict, sentences=[*verdict.sentences, note])
