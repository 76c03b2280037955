"""The table of results for a paper."""

from intan.i18n import _
from intan.results.overview import Overview
from intan.results.schemas import ScoreView

ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " ", "\r": " "}
)


def latex_table(overview: Overview) -> str:
    """Needs only the booktabs package."""
    rows = [
        _row(result.label, [_score(result.scores.get(measure.key)) for measure in overview.measures])
        for result in overview.results
    ]
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{overview.table.name.translate(ESCAPES)}}}",
        rf"\begin{{tabular}}{{l{'r' * len(overview.measures)}}}",
        r"\toprule",
        _row(_("Method"), [_(measure.title).translate(ESCAPES) for measure in overview.measures]),
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(label: str, cells: list[str]) -> str:
    # In braces, since a leading [ or * would be read as part of the line break before it.
    return " & ".join([f"{{{label.translate(ESCAPES)}}}", *cells]) + r" \\"


def _score(score: ScoreView | None) -> str:
    if score is None or score.mean is None:
        return "--"
    return (
        f"${score.mean:.3f}$"
        if score.low is None
        else rf"${score.mean:.3f}\ [{score.low:.3f}, {score.high:.3f}]$"
    )
