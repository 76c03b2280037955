"""``intan.compare``: the whole way from a table to a verdict, on this machine and with nothing stored."""
