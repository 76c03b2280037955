import numpy as np
import pandas as pd

import intan


def plots(rows=120, seed=0, noise=0.5):
    """A yield that rises with rain and falls with heat. The wind means nothing."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=["rain", "heat", "wind"])
    return frame.assign(crop=20 + 2 * frame.rain - 1.5 * frame.heat + random.normal(size=rows) * noise)


def compared(frame, methods=("ridge",), **options):
    return intan.compare(frame, list(methods), **{"target": "crop", "repeats": 1, "n_jobs": 1} | options)
