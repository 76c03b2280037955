"""Find the table among the lines of a text file or a worksheet, and read it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, dropwhile

from intan.messages import MOST_ITEMS_LISTED, Message, Refusal, counted, phrase
from intan.tables.files import EMPTY_FILE, NO_ROWS, Upload
from intan.tables.filling import Row, fill_grid
from intan.tables.grid import Grid, tidied
from intan.tables.header import find_start, is_comment, stacked_header, usual_length
from intan.tables.names import is_statistic
from intan.tables.numbers import is_ambiguous, is_number, is_word, shown_mark
from intan.tables.options import NO_HEADER, DecimalMark, ReadingOptions

HEAD_ROWS = 150
HEAD_CELLS = 200_000
MOST_LINES_NAMED = 100

LINE_FIELDS = counted(
    "table_line_fields", "line {line:d} has {count} field", "line {line:d} has {count} fields"
)
RAGGED = counted(
    "table_ragged",
    "Each line should have {count} field, but {lines}. Mend the file, or choose to skip such lines.",
    "Each line should have {count} fields, but {lines}. Mend the file, or choose to skip such lines.",
)
NO_SUCH_LINE = phrase(
    "table_no_such_line", "Line {line:d} is empty or past the end, so it is not the header."
)
LINES_ABOVE = counted(
    "table_lines_above",
    "Text above the table was skipped as a title ({count} line: {lines:d}).",
    "Text above the table was skipped as a title ({count} lines: {lines:d}).",
)
LINES_BELOW = counted(
    "table_lines_below",
    "Text under the table was skipped as a footnote or a total ({count} line: {lines:d}).",
    "Text under the table was skipped as a footnote or a total ({count} lines: {lines:d}).",
)
LINES_INSIDE = counted(
    "table_lines_inside",
    "Comments, units and repeats of the header were skipped ({count} line: {lines:d}).",
    "Comments, units and repeats of the header were skipped ({count} lines: {lines:d}).",
)
NO_NAMES = phrase(
    "table_no_header", "The first line holds data, not names, so the columns were named x1, x2 and so on."
)
STACKED_HEADER = phrase(
    "table_stacked_header", "Lines {lines:d} were joined into one header, with names such as {example:q}."
)
DOUBLED_TABS = counted(
    "table_doubled_tabs",
    "A doubled tab was read as one ({count} line: {lines:d}).",
    "A doubled tab was read as one ({count} lines: {lines:d}).",
)
BAD_LINES = counted(
    "table_bad_lines",
    "{count} line with a wrong number of fields was skipped: {lines:d}.",
    "{count} lines with a wrong number of fields were skipped: {lines:d}.",
)


def read_sheet(rows: Iterable[Row], upload: Upload, separator: str | None = None) -> Grid:
    """A workbook has no ``separator``, and its numbers always come with a point."""
    options = upload.options
    rows = (row for row in rows if any(row[1]))
    above: list[int] = []
    for row in rows if options.header_row else ():
        if row[0] >= (options.header_row or 0):
            rows = chain([row], rows)
            break
        above.append(row[0])
    head, rows = _peek(rows)
    head = [row for row in head if any(map(str.strip, row[1]))]
    if options.header_row and (not head or head[0][0] != options.header_row):
        raise Refusal(NO_SUCH_LINE(line=options.header_row), "header_row")
    if not head:
        raise Refusal(EMPTY_FILE(), "file")
    upload.limits.check_shape(0, usual_length(head))

    if head[0][1][0] == "#" and len(head[0][1]) == usual_length(head) + 1:  # As numpy writes a header.
        del head[0][1][0]
    start, has_header = (0, True) if options.header_row else find_start(head)
    has_header = has_header and options.header_row != NO_HEADER
    end = start + has_header
    first_line, header = head[start]
    if has_header and (stack := stacked_header(head, start)):
        start, end, header = stack
        first_line = head[start][0]
    above += [line for line, _ in head[:start]]
    body = head[end:]
    if not body:
        raise Refusal(NO_ROWS(), "file")
    names = _names(header, body) if has_header else [f"x{at + 1}" for at in range(usual_length(body))]

    shown, mark = _decimal_marks(body, options, separator) if separator else (None, ".")
    fitting = _Fitting(
        header if has_header else [], len(names), _needed_length(names, body), separator == "\t"
    )
    rows = dropwhile(lambda row: row[0] < body[0][0], rows)
    grid = fill_grid(names, fitting.rows(rows), upload.limits, mark, options.verbatim(), options.target)

    if above:
        grid.notices.append(LINES_ABOVE(count=len(above), lines=above[:MOST_LINES_NAMED]))
    if end - start > 1:
        lines = [line for line, _ in head[start:end]]
        grid.notices.append(STACKED_HEADER(lines=lines, example=max(names, key=lambda name: name.count(" "))))
    if not has_header and options.header_row is None:
        grid.notices.append(NO_NAMES())
    grid.notices += fitting.notices(bool(options.skip_bad_rows))
    header_row = first_line if has_header else NO_HEADER
    grid.guesses |= {"separator": separator, "header_row": header_row}
    grid.decimal, grid.free_layout = shown, True
    if separator:
        grid.guesses["decimal"] = shown or ("," if separator == ";" else ".")
    return grid


def _decimal_marks(
    body: list[Row], options: ReadingOptions, separator: str
) -> tuple[DecimalMark | None, DecimalMark]:
    """The mark that the file shows, and the one by which to convert: 1.234 waits for its whole column."""
    sample = [text.strip() for _, fields in body for text in fields[:200]]
    if known := options.decimal or shown_mark(sample):
        return known, known
    doubtful = "".join(filter(is_ambiguous, sample))
    if "." in doubtful and separator != ",":
        return None, ","
    return None, "," if separator == ";" and not doubtful else "."


def _peek(rows: Iterable[Row]) -> tuple[list[Row], Iterable[Row]]:
    """The first rows, and all the rows."""
    head, cells, rows = [], 0, iter(rows)
    for row in rows:
        head.append(row)
        cells += len(row[1])
        if len(head) >= HEAD_ROWS or (cells >= HEAD_CELLS and len(head) >= 8):
            break
    return head, chain(head, rows)


def _names(header: list[str], body: list[Row]) -> list[str]:
    names = list(map(tidied, header))
    length = usual_length(body)
    usual = [fields for _, fields in body if len(fields) == length]
    if length > len(names) and not any(text.strip() for fields in usual for text in fields[len(names) :]):
        return names + [""] * (length - len(names))  # Each line ends with a separator.
    if length == len(names) + 1 and _are_row_names([fields[0].strip() for fields in usual]):
        return ["", *names]  # As R writes a table.
    return names


def _are_row_names(texts: list[str]) -> bool:
    counted = texts == [str(number + 1) for number in range(len(texts))]
    return len(set(texts)) == len(texts) > 1 and (counted or all(map(is_word, texts)))


def _needed_length(names: list[str], body: list[Row]) -> int:
    """Fields past this many belong to no column, so a line may do without them."""
    length = len(names)
    while (
        length > 1
        and not names[length - 1]
        and not any("".join(row[length - 1 :]).strip() for _, row in body)
    ):
        length -= 1
    return length


def _reads_as_a_remark(fields: list[str]) -> bool:
    first = fields[0].strip()
    prose = (" " in first or len(fields) == 1) and not any(map(is_number, fields))
    return is_word(first) and (prose or ": " in first or first.endswith(":"))


@dataclass
class _Fitting:
    """Lets through the rows of the right length, and keeps account of the others."""

    header: list[str]
    length: int
    needed: int
    tabbed: bool
    mended: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    ragged: list[tuple[int, int]] = field(default_factory=list)  # Line and number of fields.
    notes: list[tuple[int, int]] = field(default_factory=list)  # Ragged too, unless the table ends here.

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            line, fields = row
            if len(fields) != self.length:
                row = line, self._mended(line, fields)
            if fields == self.header:
                self.skipped.append(line)
            elif len(row[1]) != self.length:
                self._set_aside(line, fields)
            else:
                if self.notes:
                    self.ragged += self.notes
                    self.notes.clear()
                yield row

    def _mended(self, line: int, fields: list[str]) -> list[str]:
        if len(fields) < self.length and (
            self.needed <= len(fields) or (len(fields) > 1 and is_statistic(fields[0]))
        ):
            return fields + [""] * (self.length - len(fields))
        filled = [text for text in fields if text.strip()]
        if self.tabbed and len(fields) > self.length and len(filled) == self.needed:
            self.mended.append(line)
            return filled + [""] * (self.length - self.needed)
        return fields

    def _set_aside(self, line: int, fields: list[str]) -> None:
        if not "".join(fields).strip(" \t\x1a"):
            return
        if is_comment(fields):
            self.skipped.append(line)
        elif _reads_as_a_remark(fields):
            self.notes.append((line, len(fields)))
        else:
            self.ragged.append((line, len(fields)))

    def notices(self, skip_ragged: bool) -> Iterator[Message]:
        self.ragged.sort()
        if self.ragged and not skip_ragged:
            named = [LINE_FIELDS(line=line, count=n) for line, n in self.ragged[:MOST_ITEMS_LISTED]]
            raise Refusal(RAGGED(count=self.needed, lines=named), "skip_bad_rows")
        for notice, lines in (
            (BAD_LINES, [line for line, _ in self.ragged]),
            (DOUBLED_TABS, self.mended),
            (LINES_INSIDE, self.skipped),
            (LINES_BELOW, [line for line, _ in self.notes]),
        ):
            if lines:
                yield notice(count=len(lines), lines=lines[:MOST_LINES_NAMED])
