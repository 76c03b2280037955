"""A model as a workbook: a form for one object, its card, and the formulas that give the answer."""

import io
from collections.abc import Sequence
from typing import Any

import xlsxwriter
from onnx import GraphProto
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from intan.evaluation.domain import MOSTLY
from intan.evaluation.fitted import FittedModel
from intan.i18n import _
from intan.messages import Refusal, phrase
from intan.portable.card import Card, values_of
from intan.portable.formulas import Formula, Layout, literal, translated
from intan.tables.schema import Column
from intan.tables.table import Table

MOST_ROWS = 100_000
WIDTHS = (30, 18, 46, 40)  # Of the form's columns, in characters.
STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 15},
    "heading": {"bold": True, "bottom": 1},
    "indented": {"bold": True, "bottom": 1, "align": "left", "indent": 1},
    "muted": {"font_color": "#586274", "align": "left", "indent": 1},
    "warning": {"font_color": "#b3261e"},
    "check": {"font_color": "#7d5200"},
    "strong": {"bold": True},
    "answer": {"bold": True, "bg_color": "#e9f0fb", "align": "right"},
    "share": {"num_format": "0.0%", "bg_color": "#e9f0fb"},
    "number": {
        "locked": False,
        "bg_color": "#fdf3dc",
        "border": 1,
        "border_color": "#dde1e8",
        "align": "right",
    },
}
STYLES["category"] = STYLES["number"] | {"num_format": "@"}  # Or 007 would become 7, and 1-2 a date.

TOO_LARGE = phrase("workbook_too_large", "{method} is too large for a workbook. Select fewer features.")


class Sheet:
    """Written line by line. Only a ``Formula`` becomes one, so users' text stays text."""

    def __init__(self, book: Any, name: str, widths: Sequence[int]) -> None:
        self.page, self.name, self.row = book.add_worksheet(name), quote_sheetname(name), 0
        common = {"text_wrap": True, "valign": "top"}
        self._styles = {key: book.add_format(common | style) for key, style in STYLES.items()}
        self._widths = widths
        for at, width in enumerate(widths):
            self.page.set_column(at, at, width)
        self.page.hide_gridlines(2)
        self.page.fit_to_pages(1, 0)
        self.page.protect(options={"format_columns": True, "format_rows": True})

    def line(self, cells: Sequence[Any] = (), styles: Sequence[str] = ()) -> None:
        for at, cell in enumerate(cells):
            self.put(self.row, at, cell, styles[at] if styles else "plain")
        self.row += 1

    def paragraph(self, text: str | Formula, style: str = "plain") -> None:
        """Across the sheet. A merged cell does not grow by itself."""
        size = STYLES[style].get("font_size", 11)
        lines = 1 + int(len(text) * size / 11 / sum(self._widths)) if isinstance(text, str) else 2
        self.page.merge_range(self.row, 0, self.row, len(self._widths) - 1, "", self._styles[style])
        self.page.set_row(self.row, 1.4 * size * lines)
        self.line([text], [style])

    def put(self, row: int, column: int, cell: Any, style: str = "plain") -> None:
        look = self._styles[style]
        if isinstance(cell, Formula):  # With no stored result, every program computes it on opening.
            self.page.write_formula(row, column, cell.template, look, "")
        elif not isinstance(cell, str) or not cell:
            self.page.write(row, column, cell, look)
        elif cell.startswith("<r>"):  # XlsxWriter would take it for its own markup.
            self.page.write_rich_string(row, column, cell[0], cell[1], cell[2:], look)
        else:
            self.page.write_string(row, column, cell, look)


def workbook(graph: GraphProto, model: FittedModel, table: Table, card: Card) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        form, about = Sheet(book, _("Calculator"), WIDTHS), Sheet(book, _("Card"), (40, 60))
        steps, lists = Sheet(book, _("Formulas"), (34, 22, 22)), Sheet(book, _("Categories"), ())
        lists.page.hide()
        inputs, outputs = translated(graph)
        answer, *chances = (cell for output in outputs for cell in output)
        layout = Layout([answer, *chances], steps.name)
        if len(layout.uses) > MOST_ROWS:
            raise Refusal(TOO_LARGE(method=model.candidate.title))
        features = [column for column in table.columns if column.role == "feature"]
        asked = [column for column in features if inputs[column.name] in layout.uses] or features[:1]

        form.paragraph(card.title, "title")
        form.paragraph(
            _("Type the values into the yellow cells, and leave empty what is not known.") + f" {card.rule}"
        )
        if card.doubts:
            form.paragraph(_("There are doubts about this model. Read its card first."), "warning")
        results, form.row = form.row + 1, form.row + len(chances) + 4
        form.line(
            [_("Column"), _("Value"), _("In training"), _("Check")],
            ["heading", "heading", "indented", "heading"],
        )
        first = form.row
        typed = {inputs[each.name]: f"{form.name}!$B${first + at}" for at, each in enumerate(asked, 1)}
        limits = dict(zip(model.domain.names, model.domain.limits().T, strict=True))
        for column in asked:
            _ask(form, lists, column, limits.get(column.name))
        if len(asked) < len(features):
            form.paragraph(_("The table's other columns do not change the answer."), "muted")

        steps.paragraph(
            _("Each step from the values to the answer. Weights stand beside what they multiply.")
        )
        layout.place(typed, steps.row)
        for name, cells in layout.rows:
            steps.line([name, *cells])
        form.row = results
        _answer(form, model, [layout.reference(each) for each in (answer, *chances)], first, len(asked))
        form.page.set_selection(first, 1, first, 1)
        _write_card(about, card)
    return file.getvalue()


def _checks() -> dict[str, str]:
    """What may stand beside a value, as the text of a formula."""
    texts = {
        "missing": _("Missing"),
        "unseen": _("Not in the list, so taken as missing"),
        "unreadable": _("Not a number"),
        "outside": _("Outside the training range"),
        "far": _("Far outside the range: check the unit"),
    }
    return {key: _quoted(text) for key, text in texts.items()}


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def _ask(form: Sheet, lists: Sheet, column: Column, limits: Sequence[float] | None) -> None:
    cell, texts = f"B{form.row + 1}", _checks()
    if column.levels:
        choices = f"{lists.name}!{xl_range_abs(lists.row, 0, lists.row + len(column.levels) - 1, 0)}"
        for level in column.levels:
            lists.line([level])
        rule = {"validate": "list", "source": f"={choices}", "error_type": "warning"}
        check = f'IF(SUMPRODUCT(EXACT({choices},{cell})*1),"",{texts["unseen"]})'
    else:
        rule = {"validate": "custom", "value": f"=ISNUMBER({cell})", "error_message": _("Not a number")}
        check = '""'
        if limits is not None:
            for key, ends in (("outside", (column.low or 0, column.high or 0)), ("far", limits)):
                check = f"IF(OR({cell}<{literal(ends[0])},{cell}>{literal(ends[1])}),{texts[key]},{check})"
        check = f"IF(ISNUMBER({cell}),{check},{texts['unreadable']})"
    empty = '""' if "blank" in (column.notation or {}) else texts["missing"]
    form.page.data_validation(form.row, 1, form.row, 1, rule)
    cells = [column.name, None, values_of(column), Formula(f'=IF({cell}="",{empty},{check})')]
    form.line(cells, ["plain", "category" if column.levels else "number", "muted", "check"])


def _answer(form: Sheet, model: FittedModel, results: Sequence[str], first: int, asked: int) -> None:
    """As on the server, an object unlike the training rows gets an answer but no probabilities."""
    values, checks = (xl_range_abs(first, at, first + asked - 1, at) for at in (1, 3))
    count = {key: f"SUMPRODUCT(({checks}={text})*1)" for key, text in _checks().items()}
    share = f"({count['missing']}+{count['unseen']})/{asked}"
    nearly_empty = f"OR({share}=1,AND({share}>={MOSTLY},{share}>{literal(model.domain.emptiest)}))"
    unanswered = f"OR(COUNTA({values})=0,{count['unreadable']}>0)"
    warning = f"$A${form.row + len(results) + 1}"
    guess = _quoted(
        _("These values are too few, or unlike the training rows, so the answer is only a guess.")
    )
    unasked = _quoted(_("The answer appears when there are values, and all can be read."))
    label = _("Answer") if model.classes else _("Prediction")
    form.line([label, Formula(f'=IF({unanswered},"",{results[0]})')], ["strong", "answer"])
    for name, chance in zip(model.classes, results[1:], strict=True):
        cells = [_("Probability of {name:q}", name=name), Formula(f'=IF({warning}="",{chance},"")')]
        form.line(cells, ["plain", "share"])
    text = f'=IF({unanswered},{unasked},IF(OR({count["far"]}>0,{nearly_empty}),{guess},""))'
    form.paragraph(Formula(text), "warning")


def _write_card(sheet: Sheet, card: Card) -> None:
    for heading, lines in card.sections():
        sheet.paragraph(heading, "heading" if sheet.row else "title")
        for line in lines:
            if len(line) == 1:
                sheet.paragraph(line[0], "warning" if line[0] in card.doubts else "plain")
            else:
                sheet.line(line)
        sheet.line()
