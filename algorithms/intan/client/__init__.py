"""``intan.connect``: the calls of ``intan.comparison``, against a server."""
