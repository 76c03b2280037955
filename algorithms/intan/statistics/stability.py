"""How alike repeated choices of features are (Nogueira, Sechidis and Brown, 2018)."""

from intan.arrays import Floats


def selection_stability(frequencies: Floats, selections: int) -> float | None:
    """1 for identical choices, about 0 for random ones; ``None`` if nothing or everything was chosen."""
    share = frequencies.mean()
    if selections < 2 or not 0 < share < 1:
        return None
    variance = selections / (selections - 1) * (frequencies * (1 - frequencies)).mean()
    return float(1 - variance / (share * (1 - share)))
