"""Read a page with both readers."""

import re
from dataclasses import dataclass

from intan.arrays import Floats
from intan.messages import Message, phrase
from intan.methods.arabic import layout
from intan.methods.arabic.matching import TemplateReader
from intan.methods.arabic.morphology import MorphologicalReader
from intan.methods.arabic.results import Found, Letter, Line, Transcript, Word, around
from intan.methods.arabic.strips import Strip, strips
from intan.methods.arabic.typeface import Typeface
from intan.notices import Progress, unwatched

POOR_FIT = 0.15
NUMBER = re.compile(
    r"\d+([.:،]\d+)*"
)  # A lone separator between digits belongs to them, as in Unicode's bidi.

FITS_POORLY = phrase(
    "arabic_poor_fit",
    "The font fits {poor} of {lines} lines poorly, so expect mistakes there. "
    "Check that it is the font of the page, and that the lines are level and do not touch.",
)


@dataclass(frozen=True)
class PageReading:
    page: layout.Page
    transcripts: list[Transcript]  # The template reader's, then the morphological reader's.
    notices: list[Message]


def read_page(
    grey: Floats, face: Typeface, despeckle: bool | None = None, progress: Progress = unwatched
) -> PageReading:
    """``grey`` runs from 0 for black to 1 for white. The print may be dark or light."""
    page = layout.cleaned(grey, despeckle)
    lines = layout.lines(page.ink > 0.5)
    matcher = TemplateReader(face)
    readers = (matcher.read, MorphologicalReader(face).read)
    transcripts = [Transcript("templates", []), Transcript("morphology", [])]
    poor = 0
    for done, strip in enumerate(strips(page.ink, lines, matcher), 1):
        poor += strip.misfit > POOR_FIT
        for read, transcript in zip(readers, transcripts, strict=True):
            if found := read(strip.ink):
                transcript.lines.append(_line(found, strip))
        progress(done, len(lines))
    return PageReading(page, transcripts, [FITS_POORLY(poor=poor, lines=len(lines))] if poor else [])


def _line(found: list[Found], strip: Strip) -> Line:
    groups: list[list[Letter]] = []
    for each in found:
        if each.starts_word:
            groups.append([])
        groups[-1].append(Letter(each.text, strip.box(each.left, each.right), each.features))
    words = [_word(letters) for letters in groups]
    return Line(" ".join(word.text for word in words), around(word.box for word in words), words)


def _word(from_the_right: list[Letter]) -> Word:
    """Numbers run from the left, even in Arabic."""
    letters = list(from_the_right)
    for number in NUMBER.finditer("".join(letter.text[0] for letter in letters)):
        letters[number.start() : number.end()] = letters[number.start() : number.end()][::-1]
    return Word("".join(letter.text for letter in letters), around(each.box for each in letters), letters)
