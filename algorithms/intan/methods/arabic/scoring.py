"""Character error: the edit distance from the true text, over that text's length."""

import unicodedata

TATWEEL = "\N{ARABIC TATWEEL}"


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
