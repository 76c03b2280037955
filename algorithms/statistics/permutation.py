"""The p-value of a permutation test. Pages use it, so it imports nothing heavy."""

from collections.abc import Sequence


def permutation_p(observed: float, shuffled: Sequence[float]) -> float:
    """The real table counts as one of the shuffles, so p is never zero. Rounding does not break a tie."""
    return (1 + sum(score >= observed - 1e-12 for score in shuffled)) / (1 + len(shuffled))
