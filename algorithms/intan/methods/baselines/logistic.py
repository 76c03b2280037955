"""The strength of logistic regression's penalty, which scikit-learn renamed and inverted in 1.10."""

from inspect import signature

from sklearn.linear_model import LogisticRegression


def inverse_penalty(C: float) -> dict[str, float]:
    """The argument by which the installed ``LogisticRegression`` takes this ``C``."""
    return {"alpha": 1 / C} if "alpha" in signature(LogisticRegression).parameters else {"C": C}
