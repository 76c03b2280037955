"""Draw with a font: each positional form of each letter, or a whole page."""

import io
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont, features

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.methods.arabic.layout import MOST_LINES, TOO_MANY_LINES
from intan.methods.arabic.results import NO_SHAPING, TATWEEL

SIZE, ABOVE, BELOW = 48, 52, 28  # Pixels to the em, and rows kept on each side of the baseline.
HEIGHT = ABOVE + BELOW
WIDEST = 4 * SIZE
FINER = 4  # Glyphs are drawn larger and reduced, since hinting bends them differently at each small size.
JOINER, UNASSIGNED = "\N{ZERO WIDTH JOINER}", "\U0010ffff"

JOIN_BOTH_WAYS = "بتثجحخسشصضطظعغفقكلمنهيئ"
JOIN_RIGHT = (*"اأإآدذرزوؤةى", "لا", "لأ", "لإ", "لآ", "لله")
SIGNS = ".،؛؟!:" + "0123456789" + "٠١٢٣٤٥٦٧٨٩"
NEVER_JOIN = ("ء", "الله", *SIGNS)

LINE_LENGTH, LINE_PITCH = 52, 1.8  # Of a printed page, in characters and in ems.
FLIPPED = 0.02

NOT_A_FONT = phrase("arabic_not_a_font", "The font cannot be opened. Use a TrueType or OpenType file.")
NO_ARABIC = phrase("arabic_font_without_letters", "The font has no Arabic letters. Use the font of the page.")


@dataclass(frozen=True)
class Glyph:
    text: str
    joins_right: bool
    joins_left: bool
    ink: Floats  # ``HEIGHT`` rows, as wide as its advance.


@dataclass(frozen=True)
class Typeface:
    glyphs: list[Glyph]
    space: float
    stroke: Floats  # The ink in each row of the stroke that joins letters.


def typeface(font_file: bytes) -> Typeface:
    font = _opened(font_file, FINER * SIZE)
    try:
        absent = _drawn(font, UNASSIGNED)
        glyphs = [
            Glyph(text, right, left, _drawn(font, JOINER * right + text + JOINER * left))
            for text, right, left in _forms()
            if not np.array_equal(_drawn(font, text[0]), absent)
        ]
        stroke, space = _drawn(font, TATWEEL * 3).mean(axis=1), font.getlength(" ") / FINER
    except (OSError, ValueError, Image.DecompressionBombError):
        raise Refusal(NOT_A_FONT()) from None
    glyphs = [glyph for glyph in glyphs if glyph.ink.max() > 0.5]
    if not {glyph.text for glyph in glyphs} >= set(JOIN_BOTH_WAYS) or not stroke.any():
        raise Refusal(NO_ARABIC())
    return Typeface(glyphs, space, stroke)


def printed_page(text: str, font_file: bytes, size: int, *, noisy: bool = False, seed: int = 0) -> Floats:
    """Greys, from 0 for black. A noisy page is black and white, with ``FLIPPED`` of its pixels flipped."""
    font = _opened(font_file, size)
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, LINE_LENGTH)]
    if len(lines) > MOST_LINES:
        raise Refusal(TOO_MANY_LINES(limit=MOST_LINES))
    width = round(max((font.getlength(line, direction="rtl") for line in lines), default=0)) + 2 * size
    page = Image.new("L", (width, round((len(lines) * LINE_PITCH + 1) * size)), "white")
    for number, line in enumerate(lines):
        start = (width - size, round((number * LINE_PITCH + 1.6) * size))
        ImageDraw.Draw(page).text(start, line, "black", font, "rs", direction="rtl", language="ar")
    grey = np.asarray(page, dtype=np.float64) / 255
    if noisy:
        return ((grey > 0.5) ^ (np.random.default_rng(seed).random(grey.shape) < FLIPPED)).astype(np.float64)
    return grey


def _forms() -> Iterator[tuple[str, bool, bool]]:
    yield from ((text, False, False) for text in NEVER_JOIN)
    for right in (False, True):
        yield from ((text, right, False) for text in JOIN_RIGHT)
        yield from ((text, right, left) for text in JOIN_BOTH_WAYS for left in (False, True))


def _opened(font_file: bytes, size: int) -> ImageFont.FreeTypeFont:
    if not features.check("raqm"):
        raise Refusal(NO_SHAPING())
    try:
        return ImageFont.truetype(io.BytesIO(font_file), size, layout_engine=ImageFont.Layout.RAQM)
    except (OSError, ValueError):
        raise Refusal(NOT_A_FONT()) from None


def _drawn(font: ImageFont.FreeTypeFont, text: str) -> Floats:
    advance = round(font.getlength(text, direction="rtl", language="ar") / FINER)
    picture = Image.new("L", (FINER * min(max(advance, 2), WIDEST), FINER * HEIGHT))
    ImageDraw.Draw(picture).text((0, FINER * ABOVE), text, 255, font, "ls", direction="rtl", language="ar")
    return np.asarray(picture.reduce(FINER), dtype=np.float64) / 255
