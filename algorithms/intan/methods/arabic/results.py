"""What reading a page gives, in the order of reading, and how far it is from the true text."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from intan.messages import phrase

Reader = Literal["templates", "morphology"]
Box = tuple[int, int, int, int]  # Left, top, width and height, in pixels of the straightened page.

TATWEEL = "\N{ARABIC TATWEEL}"

NO_SHAPING = phrase(
    "arabic_no_shaping",
    "This server cannot join Arabic letters, because the FriBiDi library is missing. "
    "On Debian or Ubuntu, install libfribidi0 and restart IntAn.",
)


@dataclass(frozen=True)
class Features:
    """What the morphological reader saw in a letter."""

    holes: int
    concavities: tuple[int, int, int, int]  # That open left, right, up and down.
    dots: int
    hamza: bool


@dataclass(frozen=True)
class Found:
    """A glyph that a reader found between two columns of a strip."""

    text: str
    left: int
    right: int
    starts_word: bool
    features: Features | None = None


@dataclass(frozen=True)
class Letter:
    text: str  # More than one character for a ligature.
    box: Box
    features: Features | None = None


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    letters: list[Letter]


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    words: list[Word]


@dataclass(frozen=True)
class Transcript:
    reader: Reader
    lines: list[Line]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def around(boxes: Iterable[Box]) -> Box:
    edges = [(left, top, left + width, top + height) for left, top, width, height in boxes]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def character_error(read: str, truth: str) -> float | None:
    """``None`` if the truth holds nothing to compare with."""
    truth = plain(truth)
    return edit_distance(plain(read), truth) / len(truth) if truth else None


def plain(text: str) -> str:
    """Ordinary letters and single spaces: no presentation forms, vowel marks, tatweel or direction marks."""
    letters = unicodedata.normalize("NFKC", text).replace(TATWEEL, "")
    return " ".join("".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).split())


def edit_distance(first: str, second: str) -> int:
    """Levenshtein's, by Myers's method: a column of the table is held as the bits of its rises and falls."""
    places: dict[str, int] = {}
    for place, character in enumerate(second):
        places[character] = places.get(character, 0) | 1 << place
    column = (1 << len(second)) - 1
    rises, falls = column, 0
    for character in first:
        equal = places.get(character, 0) | falls
        level = (((equal & rises) + rises) ^ rises) | equal
        grew, shrank = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = (shrank | ~(level | grew)) & column, grew & level & column
    return len(first) + rises.bit_count() - falls.bit_count()
