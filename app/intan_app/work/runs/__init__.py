"""The Run page: why one method decides as it does, drawn from the generic shapes of its explanations."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"], pages=["pages"])
