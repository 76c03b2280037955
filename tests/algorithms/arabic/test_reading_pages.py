from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from intan.messages import Refusal
from intan.methods.arabic import layout
from intan.methods.arabic.reading import read_page
from intan.methods.arabic.results import character_error
from intan.methods.arabic.typeface import SIGNS, printed_page, typeface
from intan_app.work.arabic import fonts
from tests.support.arabic import FONTS, NASKH, TEXT, font_file
from tests.support.needs import missing


@cache
def face(name=NASKH):
    return typeface(font_file(name))


def printed(text=TEXT, size=40, font=NASKH, **options):
    return printed_page(text, font_file(font), size, **options)


def refusal_of(call, *arguments):
    with pytest.raises(Refusal) as refused:
        call(*arguments)
    return refused.value.message.code


def test_a_font_gives_every_positional_form():
    letters = [glyph for glyph in face().glyphs if glyph.text not in SIGNS and len(glyph.text) < 3]

    assert len(letters) == 23 * 4 + (12 + 4) * 2 + 1
    assert len({glyph.ink.tobytes() for glyph in letters if glyph.text == "ع"}) == 4


@pytest.mark.slow
@pytest.mark.parametrize("font", [NASKH, "Noto Sans Arabic", "DejaVu Sans"])
@pytest.mark.parametrize(("size", "noisy"), [(30, False), (60, True)])
def test_a_page_is_read_in_logical_order_at_any_size(font, size, noisy):
    result = read_page(printed(size=size, font=font, noisy=noisy), face(font))
    templates, morphology = result.transcripts

    assert character_error(templates.text, TEXT) <= 0.03
    assert character_error(morphology.text, TEXT) < 0.5
    assert result.page.despeckled == noisy
    assert result.notices == []


def test_numbers_keep_their_order_and_a_ligature_gives_its_two_letters():
    text = "لا يزيد على ١٢٥ أو 370"

    assert read_page(printed(text), face()).transcripts[0].text == text


@pytest.mark.parametrize("word", ["ورد", "بيت", "من", "آثار"])
def test_a_page_of_one_short_word_is_read(word):
    assert read_page(printed(word), face()).transcripts[0].text == word


@pytest.mark.parametrize(
    "change",
    [
        lambda grey: 1 - grey,
        lambda grey: 0.4 + 0.4 * grey + np.random.default_rng(0).normal(0, 0.015, grey.shape),
        lambda grey: ndimage.rotate(grey, 3, order=1, cval=1),
    ],
    ids=["light on dark", "pale and grainy", "askew"],
)
def test_the_state_of_the_page_does_not_change_the_text(change):
    assert read_page(change(printed()), face()).transcripts[0].text == TEXT


@pytest.mark.slow
def test_a_heading_may_be_larger_than_the_text():
    parts = printed("رحلة الصياد", 64), printed()
    width = max(part.shape[1] for part in parts)
    page = np.vstack(
        [np.pad(part, ((0, 0), (width - part.shape[1], 0)), constant_values=1) for part in parts]
    )

    assert read_page(page, face()).transcripts[0].text == f"رحلة الصياد\n{TEXT}"


def test_the_letters_boxes_cover_the_ink_and_run_from_the_right():
    grey = printed()
    covered = np.zeros(grey.shape, dtype=bool)
    for line in read_page(grey, face()).transcripts[0].lines:
        boxes = [letter.box for word in line.words for letter in word.letters]
        assert [box[0] for box in boxes] == sorted((box[0] for box in boxes), reverse=True)
        for left, top, width, height in boxes:
            covered[top : top + height, left : left + width] = True

    assert covered[grey < 0.5].mean() > 0.95
    assert covered.mean() < 0.3


def test_the_morphological_reader_tells_what_it_saw():
    grey = printed("وقت", 48, "DejaVu Sans")
    (word,) = read_page(grey, face("DejaVu Sans")).transcripts[1].lines[0].words

    assert [(each.text, each.features.holes, each.features.dots) for each in word.letters] == [
        ("و", 1, 0),
        ("ق", 1, 2),
        ("ت", 0, 2),
    ]


@pytest.mark.slow
def test_another_font_than_the_pages_is_noticed():
    notices = read_page(printed(), face("DejaVu Sans")).notices

    assert [notice.code for notice in notices] == ["arabic_poor_fit"]


def test_dots_join_their_line_and_dirt_is_dropped():
    inked = np.zeros((300, 100), dtype=bool)
    for top in (20, 100):
        inked[top : top + 30, 90] = inked[top + 20 : top + 24] = True
    inked[53:57, 10:14] = inked[92:96, 10:14] = inked[250:252, 50:52] = True

    assert layout.lines(inked) == [(20, 57), (92, 130)]


def test_a_blank_page_and_one_of_too_many_lines_are_refused():
    ruled = np.tile(np.arange(30) >= 10, layout.MOST_LINES + 9)[:, None] * np.ones(50)

    assert refusal_of(read_page, np.ones((50, 50)), face()) == "arabic_no_print"
    assert refusal_of(read_page, ruled, face()) == "arabic_too_many_lines"
    assert refusal_of(printed, "ب\n" * (layout.MOST_LINES + 1)) == "arabic_too_many_lines"


def test_a_file_that_is_no_arabic_font_is_refused():
    whole = font_file("DejaVu Sans")
    latin = fonts.installed()["DejaVu Sans"].with_name("DejaVuSerif.ttf")
    latin.exists() or missing("fonts", FONTS)

    assert refusal_of(typeface, b"not a font") == refusal_of(typeface, whole[:500]) == "arabic_not_a_font"
    assert refusal_of(typeface, latin.read_bytes()) == "arabic_font_without_letters"


def test_a_missing_shaping_library_is_named(monkeypatch):
    monkeypatch.setattr("PIL.features.check", lambda feature: False)

    assert refusal_of(typeface, b"") == refusal_of(fonts.require_joining) == "arabic_no_shaping"


@pytest.mark.parametrize("name", ["arabic_numbers", "arabic_dark_edge"])
def test_separators_in_numbers_and_a_dark_edge_cost_nothing(name):
    page = Path(__file__).with_name("inputs") / f"{name}.png"
    grey = np.asarray(Image.open(page).convert("L")) / 255

    assert read_page(grey, face()).transcripts[0].text == page.with_suffix(".txt").read_text().strip()


@pytest.mark.parametrize("shadow", ["frame", "wedge", "inset", "fading"])
def test_a_scanners_shadow_changes_no_line(shadow):
    clean = np.pad(printed(), 40, constant_values=1)
    rows, columns = np.indices(clean.shape)
    shade = {
        "frame": np.pad(np.zeros(np.subtract(clean.shape, 24)), 12, constant_values=1),
        "wedge": clean.shape[1] - columns < 30 - rows / 8,
        "inset": (rows > 2) & (rows < 12),
        "fading": np.clip(1 - columns / 35, 0, 1),
    }[shadow]

    found, expected = (layout.lines(layout.cleaned(page).ink > 0.5) for page in (clean * (1 - shade), clean))

    assert found == expected
