"""The table of results, or any grid, as a file for a paper: a workbook, a CSV or LaTeX."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

from babel.numbers import get_decimal_symbol

from intan.i18n import _, reader
from intan.notation import number
from intan.results.exports import write_sheet
from intan.results.overview import Overview
from intan.results.panels import Cell, Grid, Heading, Link
from intan.results.schemas import ScoreView
from intan.tables.options import DecimalMark

PaperFormat = Literal["xlsx", "csv", "tex"]
SHOWN_WHOLE = 100  # Rows of a table for a paper.

# pdfLaTeX knows these only as mathematics.
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
SIGNS = {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∞": r"\infty", "−": "-"}
MATHEMATICS = SIGNS | {
    letter: "\\" + (name.title() if letter.isupper() else name) for letter, name in GREEK.items()
}
ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " ", "\r": " ", "\u202f": r"\,"}
    | {sign: rf"\ensuremath{{{command}}}" for sign, command in MATHEMATICS.items()}
)
LONGEST_ON_A_PAGE = 40
CYRILLIC = re.compile("[\u0400-\u04ff]")
BEYOND_PDFLATEX = re.compile("[^\0-\u017f\u0400-\u04ff\u2010-\u2026№€]")


def write_grid(path: Path, grid: Grid, kind: PaperFormat, decimal: DecimalMark = ".") -> None:
    if kind == "tex":
        path.write_text(latex_grid(grid), "utf-8")
        return
    rows = ([_plain(cell) for cell in row] for row in grid.rows)
    write_sheet(path, ([each.text for each in grid.headings], rows, len(grid.rows)), kind, decimal)


def _plain(cell: Cell | float | str | None) -> float | str | None:
    if not isinstance(cell, Cell):
        return cell
    return f"{cell.value} ({cell.note})" if cell.note and isinstance(cell.value, str) else cell.value


def paper_links(path: str, query: Mapping[str, str]) -> list[Link]:
    decimal = get_decimal_symbol(reader.get().code)
    return [
        Link(
            text=_("Download as {format}", format=name),
            path=f"{path}?{urlencode({**query, 'format': kind, 'decimal': decimal})}",
        )
        for kind, name in (("xlsx", "Excel"), ("csv", "CSV"), ("tex", "LaTeX"))
    ]


def latex_table(overview: Overview) -> str:
    rows = [
        _row(result.label, [_score(result.scores.get(measure.key)) for measure in overview.measures])
        for result in overview.results
    ]
    head = _row(_("Method"), [_text(_(measure.title)) for measure in overview.measures])
    return _table(overview.table.name, "l" + "r" * len(overview.measures), head, rows)


def latex_grid(grid: Grid) -> str:
    columns = "".join("r" if heading.numeric else "l" for heading in grid.headings)
    first, *others = (heading.text for heading in grid.headings)
    rows = []
    for row in grid.rows:
        label, *cells = (_cell(cell, heading) for cell, heading in zip(row, grid.headings, strict=True))
        rows.append(_row(label, list(map(_text, cells))))
    head = _row(first, list(map(_text, others)))
    return _table(f"{grid.title}. {grid.caption}".strip(), columns, head, rows)


def _table(title: str, columns: str, headings: str, rows: list[str]) -> str:
    """A long one breaks across pages. Comments name the packages that it needs."""
    caption, head = rf"\caption{{{_text(title)}}}", [r"\toprule", headings, r"\midrule"]
    if len(rows) > LONGEST_ON_A_PAGE:
        kind, start = "longtable", rf"\begin{{longtable}}{{{columns}}}"
        lines = [caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *rows, r"\bottomrule"]
    else:
        kind, start = "table", r"\begin{table}"
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *rows, r"\bottomrule", r"\end{tabular}"]
        lines = [r"\centering", caption, *tabular]
    needs = _needs("".join(lines), "booktabs,longtable" if kind == "longtable" else "booktabs")
    return "\n".join([start, *(f"% {line}" for line in needs), *lines, rf"\end{{{kind}}}"]) + "\n"


def _cell(given: Cell | float | str | None, heading: Heading) -> str:
    cell = given if isinstance(given, Cell) else Cell(value=given)
    value = cell.text or cell.value
    text = value if isinstance(value, str) else number(value, heading.places).replace("-", "−")
    return f"{text} ({cell.note})" if cell.note else text


def _needs(text: str, packages: str) -> list[str]:
    lines = [_("Put this in your document's preamble:"), rf"\usepackage{{{packages}}}"]
    if BEYOND_PDFLATEX.search(text):
        return [
            *lines,
            r"\usepackage{fontspec}",
            _("Use XeLaTeX or LuaLaTeX, with a font that has these letters."),
        ]
    if not text.isascii():
        lines.append(rf"\usepackage[{'T2A' if CYRILLIC.search(text) else 'T1'}]{{fontenc}}")
    return lines


def _text(text: str) -> str:
    # macOS spells the й of a file's name as two characters, which pdfLaTeX cannot join.
    return unicodedata.normalize("NFC", text).translate(ESCAPES)


def _row(label: str, cells: list[str]) -> str:
    # In braces, since a leading [ or * would be read as part of the line break before it.
    return " & ".join([f"{{{_text(label)}}}", *cells]) + r" \\"


def _score(score: ScoreView | None) -> str:
    if score is None or score.mean is None:
        return "--"
    return (
        f"${score.mean:.3f}$"
        if score.low is None
        else rf"${score.mean:.3f}\ [{score.low:.3f}, {score.high:.3f}]$"
    )
