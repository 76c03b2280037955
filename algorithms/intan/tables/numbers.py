"""Numbers as people write them: 1 234,5  1,234.5  −3  (7)  12%  $5."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from intan.tables.options import DecimalMark

_MISSING_WORDS = (
    "?|~|-|--|---|–|—|.|…|na|n/a|n.a.|n/d|nan|null|<na>|missing|no data|not available"
    "|н/д|н.д.|н\\д|пропуск|нет данных"
    "|#n/a|#div/0!|#value!|#ref!|#num!|#name?|#null!|#н/д|#дел/0!|#знач!|#ссылка!|#число!|#имя?|#пусто!"
)
# Among numbers these can only mean a missing value; among words they may be a category.
_NUMERIC_MISSING_WORDS = "none|nil|nd|n.d.|unknown|...|нд|н/о|неизвестно|не определено"
MISSING_WORDS = frozenset(_MISSING_WORDS.split("|"))
NUMERIC_MISSING_WORDS = frozenset(_NUMERIC_MISSING_WORDS.split("|"))

_SPACES = " \u00a0\u202f\u2009'’"
ASCII_DIGITS = str.maketrans("−–－．，％＜＞０１２３４５６７８９", "---.,%<>0123456789")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{_SPACES}{other}][0-9]{{3}})+)(?:[{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark, ".", _SPACES + other) for mark, other in (".,", ",.")}
_AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_WITH_UNIT = re.compile(r"([+-]?)([$€£₽¥]?)\s?([-+0-9.,\s]*[0-9])(\s?[%‰$€£₽°]|\s[^\W\d][^\s\d]{0,9})?")
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}")
_INFINITY = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)


def _read(text: str, mark: str) -> float | None:
    return float(text.translate(_PLAIN[mark])) if _NUMBER[mark].fullmatch(text) else None


def read_number(text: str, mark: DecimalMark = ".") -> float | None:
    """``mark`` settles only what is ambiguous: 3.5 and 3,5 are both three and a half."""
    text = text.translate(ASCII_DIGITS)
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = "-" + text[1:-1]
    elif text.endswith("-") and ("." in text or "," in text):  # Another; a bare "3-" is more likely a grade.
        text = "-" + text[:-1]
    number = _read(text, mark)
    if number is None:
        number = _read(text, "," if mark == "." else ".")
    if number is None and _INFINITY.fullmatch(text):
        return float("inf")
    return number


def split_unit(text: str) -> tuple[str, str]:
    """("12.5", "%") from "12.5 %"; the unit is empty where there is none."""
    found = _WITH_UNIT.fullmatch(text.translate(ASCII_DIGITS))
    return (found[1] + found[3], found[2] + (found[4] or "").strip()) if found else (text, "")


def is_ambiguous(text: str) -> bool:
    return _AMBIGUOUS.fullmatch(text.translate(ASCII_DIGITS)) is not None


def is_code(text: str) -> bool:
    """Digits that would not survive as a number."""
    return _CODE.fullmatch(text) is not None


def is_number(text: str) -> bool:
    """With or without a unit."""
    return read_number(split_unit(text.strip())[0]) is not None


def is_word(text: str) -> bool:
    """Neither a number nor a missing value."""
    folded = text.strip().casefold()
    if not folded or folded in MISSING_WORDS or folded in NUMERIC_MISSING_WORDS:
        return False
    return not is_number(text)


def holds_numbers(texts: list[str]) -> bool:
    return sum(map(is_number, texts)) > sum(map(is_word, texts))


def shown_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The decimal mark of most numbers that can be read in only one way."""
    lead = 0
    for text in texts:
        if "," in text or "." in text:
            text = split_unit(text.strip())[0].translate(ASCII_DIGITS)
            lead += (_read(text, ",") is not None) - (_read(text, ".") is not None)
    return None if lead == 0 else "," if lead > 0 else "."


@dataclass(frozen=True)
class MissingMarks:
    """Which cells mean "not known": the user's words, or else the usual ones."""

    chosen: frozenset[str] | None
    added: frozenset[str] = frozenset()  # For one column.

    @classmethod
    def of(cls, words: Iterable[str] | None, added: Iterable[str] = ()) -> "MissingMarks":
        def folded(texts: Iterable[str]) -> frozenset[str]:
            return frozenset(text.strip().casefold() for text in texts)

        return cls(None if words is None else folded(words), folded(added))

    @cached_property
    def numbers(self) -> list[float]:
        """Codes such as -999."""
        words = self.added.union(self.chosen or ())
        return [number for word in words if (number := read_number(word)) is not None]

    def is_chosen(self, text: str) -> bool:
        return text.casefold() in self.added or text.casefold() in (self.chosen or ())

    def among_words(self, text: str) -> bool:
        return self.is_chosen(text) or (self.chosen is None and text.casefold() in MISSING_WORDS)

    def among_numbers(self, text: str) -> bool:
        return self.among_words(text) or (self.chosen is None and text.casefold() in NUMERIC_MISSING_WORDS)


def spell_number(number: float) -> str:
    """The shortest text that reads back as this number: 1, never 1.0."""
    return repr(number + 0.0).removesuffix(".0")
