"""Users' own algorithms as catalogue entries and estimators. Their code is never imported here."""
