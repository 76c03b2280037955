"""Which of a sheet's first rows names the columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high

from intan.tables import names
from intan.tables.dates import read_date
from intan.tables.filling import Row
from intan.tables.numbers import holds_numbers, is_number, is_word, read_number

MOST_TITLE_ROWS = 60
MOST_HEADER_ROWS = 3
COLUMNS_JUDGED = 200


def usual_length(rows: Sequence[Row]) -> int:
    """The commonest number of fields, leaving aside titles and comments."""
    lengths = Counter(len(fields) for _, fields in rows if _filled(fields) > 1 and not is_comment(fields))
    lengths = lengths or Counter(len(fields) for _, fields in rows)
    return max(lengths, key=lambda length: (lengths[length], length))


def is_comment(fields: Sequence[str]) -> bool:
    return fields[0].lstrip().startswith(("#", "//", "!")) and not fields[0].rstrip().endswith(
        ("N/A", "Н/Д", "!")
    )


def find_start(head: Sequence[Row]) -> tuple[int, bool]:
    """The position in ``head`` of the table's first row, and whether that row is a header."""
    length = usual_length(head)
    body = [fields for _, fields in head if len(fields) == length]
    rest, body = body, body[len(body) // 3 :]
    numeric = [at for at in _judged(length) if holds_numbers([fields[at] for fields in body])]
    typical = median_high(_filled(fields) for fields in body)

    def is_data(fields: list[str]) -> bool:
        numbers = sum(is_number(fields[at]) for at in numeric) if len(fields) == length else 0
        many = numbers > len(numeric) / 2 and _filled(fields) > typical / 2
        return many or _is_unmeasured(fields, rest, numeric)

    top = head[:MOST_TITLE_ROWS]
    first_data = next((at for at, (_, fields) in enumerate(top) if is_data(fields)), len(top))
    above = [at for at in range(first_data) if _filled(top[at][1]) > typical / 2]
    above = [at for at in above if len(top[at][1]) == length or not is_comment(top[at][1])]
    if numeric and first_data < len(top):
        if not above or (
            _names_columns(head, first_data, numeric)
            and all(_filled(top[at][1]) < typical - 1 for at in above)
        ):
            return first_data, _names_columns(head, first_data, numeric)
        # Of rows that fit equally, a title is set off by an empty line; units and classes follow the header.
        run_start = max((at for at in above if at and top[at][0] - top[at - 1][0] > 1), default=0)
        start = max(
            above, key=lambda at: (*_fit(top[at][1], length), at >= run_start, _all_names(top[at][1]), -at)
        )
    else:
        full = [at for at in above if len(top[at][1]) >= length - 1 and _filled(top[at][1]) >= typical - 1]
        titled = len(full) > 1 and len(top[full[0]][1]) != length and top[full[1]][0] - top[full[0]][0] > 1
        start = full[titled] if full else 0
    if len(top[start][1]) != length:
        return start, not all(map(is_number, top[start][1]))
    return start, _names_columns(head, start, numeric)


def stacked_header(head: Sequence[Row], header: int) -> tuple[int, int, list[str]] | None:
    """The start, end and names of a header of several rows, if the row ``header`` needs the others."""
    length = usual_length(head)
    top = [
        [text.strip() for text in fields] + [""] * (length - len(fields)) for _, fields in head[: header + 9]
    ]
    used = [at for at in range(length) if any(row[at] for row in top[header:])]

    def faults(texts: list[str]) -> int:
        """Columns without a name of their own. The corner is often empty."""
        return len(used) - len({texts[at] for at in used if texts[at] or at == used[0]})

    if len(top[header]) != length or not used or not (faults(top[header]) or not top[header][used[0]]):
        return None
    for size in range(2, MOST_HEADER_ROWS + 1):
        for start in range(max(header - size + 1, 0), min(header, len(top) - size - 1) + 1):
            stack, below = top[start : start + size], [fields for _, fields in head[start + size :]]
            adjacent = head[start + size - 1][0] - head[start][0] == size - 1
            if not adjacent or not all(len(row) == length and any(row[used[0] + 1 :]) for row in stack):
                continue
            joined = _joined(stack)
            gains = faults(top[header]) or (
                start < header and joined[used[0]] and faults(stack[0]) and _filled(stack[0]) > 1
            )
            if (
                gains
                and not faults(joined)
                and all(_is_subheader(row, below) for row in top[header + 1 : start + size])
            ):
                return start, start + size, joined
    return None


def _joined(stack: list[list[str]]) -> list[str]:
    """An upper name also heads the unnamed columns to its right, as a merged cell does."""
    lowest = Counter(filter(None, stack[-1]))
    repeats = len(lowest) < lowest.total()
    columns = [list(parts) for parts in zip(*stack, strict=True)]
    for left, parts in pairwise(columns):
        own = parts[-1]
        apart = names.suggests_target(own) or names.is_id(own) or (repeats and lowest[own] == 1)
        if own and left[-1] not in ("", left[0]) and not (apart and lowest[own] == 1):
            first = next(level for level, part in enumerate(parts) if part)
            parts[:first] = left[:first]
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in columns]


def _is_subheader(row: list[str], below: list[list[str]]) -> bool:
    """Unlike an object: words over numbers, or a series such as 1, 2, 1, 2 under an empty corner."""
    below = [fields for fields in below if len(fields) == len(row)]
    columns = {at: [fields[at].strip() for fields in below] for at in _judged(len(row))}
    over_numbers = [row[at] for at, texts in columns.items() if row[at] and holds_numbers(texts)]
    if not over_numbers or any(is_word(row[at]) and row[at] in texts for at, texts in columns.items()):
        return False
    series = not row[0] and all(columns[0]) and 1 < len(set(over_numbers)) <= len(over_numbers) / 2
    return series or all(map(is_word, over_numbers))


def _fit(fields: list[str], length: int) -> tuple[bool, int]:
    # The corner cell is often empty, and R leaves it out.
    return abs(len(fields) - length) <= 1, min(_filled(fields[1:]) + (len(fields) < length), length - 1)


def _all_names(fields: list[str]) -> bool:
    """Unlike a line such as "Exported, 2024-01-31", or a row of classes."""
    texts = [field.strip() for field in fields[1:COLUMNS_JUDGED] if field.strip()]
    return len(set(texts)) == len(texts) and all(is_word(text) and read_date(text) is None for text in texts)


def _names_columns(head: Sequence[Row], at: int, numeric: list[int]) -> bool:
    fields = [field.strip() for field in head[at][1]]
    below = [row for _, row in head[at + 1 :] if len(row) == len(fields)]
    judged = _judged(len(fields))
    if _is_unmeasured(fields, below, numeric):
        return False
    if not below:
        return any(is_word(fields[column]) for column in judged)
    fresh = [column for column in judged if all(row[column].strip() != fields[column] for row in below)]
    if any(names.target_rank(fields[column]) is not None or names.is_id(fields[column]) for column in fresh):
        return True
    if fields[:3] == ["", "0", "1"]:  # As pandas writes a frame without names.
        return True
    if not numeric:
        return len(fresh) > len(judged) / 2
    if any(is_word(fields[column]) and fields[column][0] not in "<>" for column in numeric):
        return True
    return _is_scale(fields, numeric) and not any(_is_scale(row, numeric) for row in below)


def _is_unmeasured(fields: list[str], others: list[list[str]], numeric: list[int]) -> bool:
    """An object that was not measured says so throughout, and has a class as the others do."""
    if (
        not others
        or len(fields) != len(others[0])
        or not len({fields[at] for at in numeric}) == 1 < len(numeric)
    ):
        return False
    words = [at for at in _judged(len(fields)) if at not in numeric and is_word(fields[at])]
    return any(sum(row[at] == fields[at] for row in others) > 2 for at in words)


def _is_scale(fields: list[str], numeric: list[int]) -> bool:
    """Whether numbers run as years or wavelengths do in a header."""
    numbers = [number for at in numeric if (number := read_number(fields[at].strip())) is not None]
    steps = [round(after - before, 6) for before, after in pairwise(numbers)]
    steady = len(steps) >= 2 and len(set(steps)) == 1 and steps[0] > 0
    return steady or (len(steps) >= 9 and (min(steps) > 0 or max(steps) < 0))


def _judged(length: int) -> list[int]:
    return list(range(length)) if length <= COLUMNS_JUDGED else [*range(COLUMNS_JUDGED - 1), length - 1]


def _filled(fields: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, fields)))
