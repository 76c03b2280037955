"""Recordings or pictures as a grid: a row for each file, with its name, class and author."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intan.messages import Message, Refusal, counted, phrase
from intan.tables.categories import natural_order
from intan.tables.grid import MOST_NAMES_KEPT, Grid
from intan.tables.limits import Limits
from intan.tables.media.layout import Labels, Layout, layout_of
from intan.tables.media.medium import MEDIA, Decoder, Item, Medium
from intan.tables.options import ColumnRole, ReadingOptions

MOST_MEGABYTES = 100
FILES_SAMPLED = 30
ID_COLUMN, OTHER_PART = "file", "name part"

TOO_LARGE = phrase("media_too_large", "The file is larger than {megabytes} MB.")
SKIPPED = counted(
    "media_skipped", "Skipped {count} file: {names:q}. {cause}", "Skipped {count} files: {names:q}. {cause}"
)
NOTHING_USABLE = phrase("media_nothing_usable", "No file in the zip can be used. {skipped}")
TWO_LEVELS = phrase(
    "media_two_levels",
    "The folders lie within one another. Those such as {classes:q} were taken for the classes; "
    "if that is wrong, choose another target and group.",
)
SEVERAL_PARTS = phrase(
    "media_several_parts",
    "Several parts of the names could tell who made a file, such as {examples:q}. No value of any of them is "
    "in both training and test. If only one matters, choose it as the group.",
)
NO_SPEAKERS = phrase(
    "media_no_speakers",
    "The names do not tell two or more speakers apart, so the results hold only for voices that are in this "
    "table. To test on new voices, begin each file's name with its speaker, as in yes/anna_1.wav.",
)


@dataclass(frozen=True)
class File:
    name: str
    size: int
    read: Callable[[], bytes]


def grid_of_files(files: Sequence[File], options: ReadingOptions, limits: Limits) -> Grid:
    """The commoner medium makes the table. A file of no use is named in a warning."""
    medium = max(MEDIA, key=lambda medium: sum(medium.claims(file.name) for file in files))
    places = {name: place for place, name in enumerate(natural_order({file.name for file in files}))}
    files = sorted(files, key=lambda file: places[file.name])
    decoder = medium.decoder(options, _some_contents(files, medium))
    limits.check_shape(sum(medium.claims(file.name) for file in files), len(decoder.feature_names))
    names, items, stored = [], [], 0
    unusable: dict[str, tuple[Message, list[str]]] = {}
    for file in files:
        try:
            if not medium.claims(file.name):
                raise Refusal(medium.foreign())
            item = decoder.decode(_content(file, medium))
        except Refusal as refusal:
            unusable.setdefault(refusal.message.code, (refusal.message, []))[1].append(file.name)
            continue
        names.append(file.name)
        items.append(item)
        stored += sum(map(len, item.attachments.values()))
        limits.check_unpacked(stored)  # A small compressed sound can be a long one.
    skipped = [
        SKIPPED(count=len(its), names=its[:MOST_NAMES_KEPT], cause=cause) for cause, its in unusable.values()
    ]
    if not items:
        raise Refusal(NOTHING_USABLE(skipped=max(skipped, key=lambda each: each.params["count"])), "file")
    layout = layout_of(names, items)
    grid = _grid(medium, decoder, items, layout)
    grid.warnings += [*skipped, *_doubts(medium, layout)]
    return grid


def grid_of_one(path: Path, filename: str, medium: Medium, options: ReadingOptions) -> Grid:
    decoder = medium.decoder(options)
    try:
        item = decoder.decode(_content(File(filename, path.stat().st_size, path.read_bytes), medium))
    except Refusal as refusal:
        raise Refusal(refusal.message, "file") from None
    return _grid(medium, decoder, [item], Layout([filename], None, None, guessed=False))


def _some_contents(files: Sequence[File], medium: Medium) -> Iterator[bytes]:
    for file in files[:: len(files) // FILES_SAMPLED + 1]:
        with suppress(Refusal):  # The file is named when its turn comes.
            yield _content(file, medium)


def _content(file: File, medium: Medium) -> bytes:
    medium.check_format(file.name)
    if file.size > MOST_MEGABYTES * 1_000_000:
        raise Refusal(TOO_LARGE(megabytes=MOST_MEGABYTES))
    return file.read()


def _grid(medium: Medium, decoder: Decoder, items: list[Item], layout: Layout) -> Grid:
    known: list[tuple[str, ColumnRole, Labels | None]] = [
        (ID_COLUMN, "id", layout.ids),
        (medium.class_column, "target", layout.classes),
        (medium.group_column, "group", layout.authors),
    ]
    known += [(f"{OTHER_PART} {at}", "group", labels) for at, labels in enumerate(layout.other_authors, 1)]
    worded = [(name, role, labels) for name, role, labels in known if labels]
    names = [*(name for name, _, _ in worded), *decoder.feature_names]
    grid = Grid(
        names,
        np.empty((len(items), len(names)), order="F"),
        np.arange(1, len(items) + 1),
        roles=dict.fromkeys(decoder.feature_names, "feature"),
        guesses=dict(decoder.guesses),
        attachments={kind: [item.attachments[kind] for item in items] for kind in items[0].attachments},
        source=medium.source,
    )
    for at, (name, role, labels) in enumerate(worded):
        grid.cells[:, at] = grid.words.cells(labels)
        grid.roles[name], grid.types[name] = role, "text" if role == "id" else "categorical"
    grid.cells[:, len(worded) :] = [item.features for item in items]
    return grid


def _doubts(medium: Medium, layout: Layout) -> list[Message]:
    doubts = []
    if layout.classes and layout.guessed:
        doubts.append(TWO_LEVELS(classes=natural_order(set(layout.classes) - {""})[:3]))
    if layout.authors and layout.other_authors:
        doubts.append(SEVERAL_PARTS(examples=[max(each) for each in (layout.authors, *layout.other_authors)]))
    if layout.classes and not layout.authors and medium.source == "recordings":
        doubts.append(NO_SPEAKERS())
    return doubts
