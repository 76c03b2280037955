"""The web platform and the `intan` command. One folder per feature; see docs/architecture.md."""

import gc

gc.set_threshold(10_000)  # With Python's own, a fifth of every start goes on collecting nothing.
