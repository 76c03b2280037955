import io
import subprocess
import sys
import zipfile
from itertools import combinations

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose
from PIL import Image, ImageDraw, ImageOps
from scipy.signal import resample_poly

from intan.evaluation.checks import prepared
from intan.evaluation.plan import Candidate, Plan
from intan.messages import Refusal
from intan.tables.limits import Limits
from intan.tables.media.layout import layout_of
from intan.tables.media.medium import Item
from intan.tables.options import RowFilter
from intan.tasks import TASKS
from tests.support.media import clip, clips, drawing, drawings, saved, zipped
from tests.support.tables import read, refusal


def read_zip(files, **options):
    return read(zipped(files), "set.zip", **options)


def notice_text(table):
    return " ".join(map(str, table.profile.notices))


def items(signatures):
    return [Item(each, {}, each, np.zeros(1)) for each in signatures]


def encoded(sound, rate, subtype=None, format="WAV"):
    content = io.BytesIO()
    soundfile.write(content, sound, rate, subtype, format=format)
    return content.getvalue()


@pytest.mark.parametrize(
    "pattern",
    [
        "{word}/{voice}_{take}.wav",
        "My words/{word}/{voice}{take}.WAV",
        "{word}/{word}-{voice}-{take}.wav",
        "{word}/take {take} {voice}.wav",
        "{word}/speaker_{number}_{take}.wav",
        "{word}/{number}_{take}.wav",
        "{word}/{voice}/{take}.wav",
        "{voice}/{word}/{take}.wav",
        "{word}\\{voice} ({take}).wav",
    ],
)
def test_the_word_is_the_class_and_the_speaker_the_group(pattern):
    table = read_zip(clips(pattern))
    plain = read_zip(clips()).data()

    data = table.data()
    order, plain_order = np.lexsort(data.X.T), np.lexsort(plain.X.T)
    assert (table.profile.target, table.profile.group) == ("word", "speaker")
    assert table.profile.classes == {"ai": 6, "ia": 6, "ou": 6}
    assert data.X.shape == (18, 208)
    assert len(set(zip(data.groups[order], plain.groups[plain_order], strict=True))) == 3
    assert table.profile.shape.groups == 3


@pytest.mark.parametrize(
    "name", ["{take}", "take{take}", "{word}_{take}", "anna_{take}", "rec_2024010{take}_1"]
)
def test_take_numbers_are_not_mistaken_for_speakers(name):
    names = [f"{word}/{name.format(word=word, take=take)}.wav" for word in ("yes", "no") for take in range(4)]

    assert layout_of(names, items(np.eye(8))).authors is None


def test_folders_named_as_speakers_are_speakers_however_the_files_sound():
    names = [
        f"{word}/Speaker {voice}/{take}.wav" for voice in (1, 2) for word in ("yes", "no") for take in (1, 2)
    ]

    layout = layout_of(names, items(np.repeat([[0.0], [1.0]], 4, axis=0)))

    assert set(layout.classes) == {"yes", "no"}


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["{word}/{voice}/{take}.wav", "{voice}/{word}/{take}.wav"])
def test_two_real_words_are_told_from_their_speakers(pattern, public_data):
    with zipfile.ZipFile(public_data / "speech" / "digits.zip") as archive:
        for words in combinations(["one", "two", "three", "five", "nine"], 2):
            files = {
                pattern.format(word=word, voice=voice, take=take): archive.read(f"{word}/{voice}_{take}.wav")
                for word in words
                for voice in ("george", "jackson", "nicolas")
                for take in (0, 1)
            }

            assert set(read_zip(files).profile.classes) == set(words)


@pytest.mark.parametrize("pattern", ["{shape}/{hand}/1.png", "{hand}/{shape}/1.png"])
def test_similar_characters_are_told_from_unlike_hands(pattern):
    files = {}
    for hand, (width, slant) in {"ann": (2, 0), "bob": (9, 12), "cyd": (5, -10)}.items():
        for shape, bars in {"e": (10, 32, 54), "f": (10, 32)}.items():
            picture = Image.new("L", (80, 64), "white")
            pen, left = ImageDraw.Draw(picture), {y: 25 + slant * (32 - y) / 22 for y in (10, 32, 54)}
            for line in [(left[10], 10, left[54], 54), *((left[y], y, left[y] + 20, y) for y in bars)]:
                pen.line(line, "black", width)
            files[pattern.format(shape=shape, hand=hand)] = saved(picture)

    assert set(read_zip(files).profile.classes) == {"e", "f"}


@pytest.mark.parametrize("recolour", [ImageOps.invert, Image.Image.copy])
def test_a_bold_character_needs_no_margin_among_others(recolour):
    cup = Image.new("L", (30, 30), "black")
    cup.paste(255, (11, 0, 19, 19))
    others = {name: saved(recolour(Image.open(io.BytesIO(each)))) for name, each in drawings().items()}

    tight, spaced = (
        read_zip(others | {"cup/bold.png": saved(recolour(ImageOps.expand(cup, margin, "white")))}).data().X
        for margin in (0, 9)
    )

    assert_allclose(tight, spaced)


def test_the_user_can_swap_the_word_and_the_speaker():
    table = read_zip(clips(), target="speaker", group="word")

    assert table.profile.classes == {"alto": 6, "bass": 6, "tenor": 6}
    assert (table.profile.group, table.profile.shape.features) == ("word", 208)


def test_without_speakers_the_user_is_warned():
    table = read_zip(
        {f"{word}/{take}.wav": clip(word, seed=take) for word in ("ai", "ou") for take in (1, 2)}
    )

    assert table.profile.group is None
    assert "only for voices that are in this table" in notice_text(table)


@pytest.mark.parametrize(
    ("rate", "channels", "subtype", "format"),
    [(44_100, 2, "PCM_24", "WAV"), (16_000, 1, "FLOAT", "WAV"), (48_000, 6, "PCM_16", "FLAC")],
)
def test_rate_channels_and_volume_do_not_change_a_word(rate, channels, subtype, format):
    sound = soundfile.read(io.BytesIO(clip("ai")))[0]
    other = np.tile(0.4 * resample_poly(sound, rate, 8000)[:, None] + 0.1, channels)
    files = {
        "a.wav": clip("ai"),
        f"b.{format}": encoded(other, rate, subtype, format),
        "c.wav": clip("ai", seed=1),
    }

    plain, converted, another_take = read_zip(files).data().X

    assert np.linalg.norm(converted - plain) < 0.05 * np.linalg.norm(another_take - plain)


def test_useless_files_are_named_and_litter_is_not():
    useless = {
        "ai/silent.wav": (encoded(np.zeros(4000), 8000), "silent"),
        "ai/click.wav": (encoded(np.ones(20), 8000), "too short"),
        "ai/lecture.wav": (encoded(np.zeros(31 * 8000), 8000), "30 seconds"),
        "ai/cut.wav": (clip("ai")[:3000], "end is missing"),
        "ai/noise.wav": (bytes(range(256)) * 9, "damaged"),
        "ai/empty.wav": (b"", "damaged"),
        "ai/nan.wav": (encoded(np.full(999, np.nan), 8000, "FLOAT"), "damaged"),
        "notes.txt": (b"hello", "not a WAV"),
    }
    litter = dict.fromkeys(
        ["__MACOSX/ai/._bass_1.wav", "ai/.DS_Store", "ai/Thumbs.db", "desktop.ini", "ou/"], b""
    )

    table = read_zip(clips() | litter | {name: content for name, (content, _) in useless.items()})

    warnings = list(map(str, table.profile.warnings))
    assert table.profile.classes == {"ai": 6, "ia": 6, "ou": 6}
    for name, (_, cause) in useless.items():
        assert any(name in warning and cause in warning for warning in warnings), name
    assert not any(word in notice_text(table) for word in ("MACOSX", "DS_Store", "Thumbs", "desktop"))


def test_a_file_spoiled_inside_the_zip_is_skipped():
    content = bytearray(zipped(clips()))
    content[500:520] = bytes(20)

    table = read(bytes(content), "set.zip")

    assert table.profile.rows == 17
    assert "“ai/bass_1.wav”. The file is damaged" in notice_text(table)


@pytest.mark.parametrize("encoding", [None, "cp866", "utf-8"])
def test_cyrillic_folders_survive_every_archiver(encoding):
    words = ["да", "нет", "стои\u0306" if encoding == "utf-8" else "стой"]  # macOS takes letters apart.
    stand_ins = {"XYZ"[at] * len(word.encode(encoding)): word for at, word in enumerate(words) if encoding}
    content = zipped({f"{folder}/1.wav": clip("ai") for folder in stand_ins or words})
    for stand_in, word in stand_ins.items():  # Python would mark the names as UTF-8.
        content = content.replace(f"{stand_in}/1".encode(), f"{word}/1".encode(encoding))

    assert list(read(content, "set.zip").profile.classes) == ["да", "нет", "стой"]


def test_folders_that_look_like_gaps_or_numbers_are_classes():
    folders = ["01", "1", "none", "NA", "a", "A", "-"]

    table = read_zip({f"{folder}/x.png": saved(drawing("cup")) for folder in folders})

    assert set(table.profile.classes) == set(folders)


def test_limits_and_an_archive_of_no_use_are_refused():
    content = zipped(clips())

    assert "INTAN_MAX_ROWS" in refusal(content, "set.zip", limits=Limits(max_rows=10))
    assert "unpacks" in refusal(
        zipped({"a.wav": bytes(99_999)}), "set.zip", limits=Limits(max_upload_bytes=9999)
    )
    assert "“a/1.wav”. The file is damaged" in refusal(zipped({"a/1.wav": b"x"}), "set.zip")


def test_each_row_keeps_its_own_recording_when_rows_are_dropped():
    whole = read_zip(clips())

    part = read_zip(clips(), drop_classes=["ai"], filters=[RowFilter(column="speaker", values=["bass"])])

    row = whole.row_ids().index(part.row_ids()[3])
    assert part.attachment("recording", 3) == whole.attachment("recording", row)
    assert_allclose(part.data().sequences[3], whole.data().sequences[row])


def test_a_character_is_the_same_in_any_colours_margins_and_format():
    plain = drawing("cup")
    ink = ImageOps.invert(plain)
    turned = Image.Exif()
    turned[0x0112] = 6
    specked = ImageOps.expand(plain, (90, 5, 20, 40), "white")
    specked.putpixel((2, 2), 0)
    variants = [
        saved(plain),
        saved(ink),
        saved(specked, "BMP"),
        saved(plain.resize((1600, 1600), Image.Resampling.NEAREST).convert("1"), "TIFF"),
        saved(ImageOps.colorize(plain, "navy", "wheat"), "JPEG", quality=95),
        saved(plain.rotate(90), exif=turned),
        saved(Image.fromarray(np.asarray(plain).astype(np.uint16) * 200 + 3000)),
        *(saved(Image.merge("LA", [Image.new("L", plain.size, shade), ink])) for shade in (0, 255)),
    ]
    files = {f"{number}.png": content for number, content in enumerate(variants)}

    pixels, shapes = (read_zip(files, picture_features=kind).data().X for kind in (None, "shapes"))

    assert pixels.shape == (len(variants), 256)
    assert np.abs(pixels - pixels[0]).max() < 0.15
    assert (shapes == shapes[0]).all()


def test_shape_features_count_holes_and_concavities():
    blank = {
        "cup/blank.png": saved(Image.new("L", (9, 9), "white")),
        "cup/cut.png": saved(drawing("cup"))[:90],
    }

    table = read_zip(drawings() | blank, picture_features="shapes")

    names = ["class", "holes", "opens up", "opens left"]
    rows = set(
        zip(*(table.cells([c.name for c in table.columns].index(name)) for name in names), strict=True)
    )
    assert rows == {("ring", "1", "0", "0"), ("cup", "0", "1", "0"), ("cross", "0", "1", "1")}
    assert "“cup/blank.png”. The picture is blank" in notice_text(table)
    assert "“cup/cut.png”. The file is damaged" in notice_text(table)


@pytest.mark.slow
def test_reading_an_ordinary_table_loads_no_library_for_sounds_or_pictures():
    script = (
        "import sys, intan.tables.formats.archive, intan.tables.new_rows, intan_app.work.media.api;"
        "print({'soundfile', 'PIL', 'scipy'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("features", "scalings"), [("pixels", ["none", "standard", None]), ("shapes", [None, None])]
)
def test_pixels_are_left_unscaled_unless_the_user_asks(features, scalings):
    shape = read_zip(drawings(), picture_features=features).profile.shape
    asked = [Candidate("knn"), Candidate("knn", scaling="standard")]

    assert [
        each.scaling for each in prepared(TASKS["classification"], Plan("classification"), asked, [shape])
    ] == scalings


@pytest.mark.parametrize(("suffix", "remedy"), [("m4a", "WAV or FLAC"), ("HEIC", "PNG or JPEG")])
def test_a_format_that_cannot_be_read_is_named_with_what_to_convert_it_to(suffix, remedy):
    with pytest.raises(Refusal, match=f"{suffix.upper()} files cannot be read. Convert them to {remedy}"):
        read_zip({f"{word}/anna_1.{suffix}": b"\0\0\0 ftyp" for word in ("yes", "no")})


def test_typical_pictures_are_offered_for_a_small_set():
    meta = read_zip(drawings()).profile.shape

    assert meta.wide
    assert Candidate("fris_stolp") in TASKS["classification"].default_candidates(meta)


@pytest.mark.parametrize("pattern", ["{word}/day{take}_{voice}.wav", "{word}/{voice}_session{take}_1.wav"])
def test_every_part_of_a_name_that_could_be_the_speaker_is_kept_apart(pattern):
    table, task, plan = read_zip(clips(pattern)), TASKS["classification"], Plan("classification", repeats=2)
    voices, days = (np.array(table.cells(at)) for at in table.having("group"))

    splits = list(task.resampling(table.data(), plan, task.split(table.data(), plan)))

    assert (table.profile.group, "tenor" in voices) == ("speaker", True)
    assert "Several parts of the names" in notice_text(table)
    assert sorted(row for each in splits if each.repeat == 0 for row in each.test) == list(range(len(days)))
    for each in splits:
        assert not {*voices[each.train], *days[each.train]} & {*voices[each.test], *days[each.test]}
    assert read_zip(clips(pattern), group="speaker").data().crossed_groups == []
