"""Each file's class and author (its speaker or writer), from its folders and its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath
from posixpath import commonpath

import numpy as np

from intan.arrays import Floats
from intan.tables.media.medium import Item

Labels = Sequence[str]  # One for each file; empty where it has none.

SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev", "обучение", "тест"}
_AUTHOR = r"speaker|spk|writer|user|person|subject|диктор|автор"
_NUMBERED_AUTHOR = re.compile(rf"(?:{_AUTHOR}|[spwuдmf])\d+")
_TAKES = r"take|rec|recording|audio|clip|sample|img|image|scan|copy|дубль|запись|копия"
_TAKE = re.compile(rf"(?:{_TAKES})\d*")
_WORD_AND_NUMBER = re.compile(rf"({_AUTHOR}|{_TAKES})[\W_]+(?=\d)")
MOST_AUTHOR_DIGITS = 4  # A longer number is a date or a counter.


@dataclass(frozen=True)
class Layout:
    ids: Labels
    classes: Labels | None
    authors: Labels | None
    guessed: bool  # More than one level of folders could have been the classes.
    other_authors: Sequence[Labels] = ()  # Further parts of the names that recur so, such as a day.


def layout_of(names: Sequence[str], items: Sequence[Item]) -> Layout:
    """What the files hold is asked only when their names cannot decide."""
    paths = [PurePosixPath(name) for name in names]
    wrapping = len(PurePosixPath(commonpath([path.parent for path in paths])).parts)
    ids = ["/".join(path.parts[wrapping:]) for path in paths]
    levels = _levels([path.parent.parts[wrapping:] for path in paths])
    if not levels:
        return Layout(ids, None, None, guessed=False)
    classes = levels[0]
    if any(_cuts_across(level, classes) for level in levels[1:]):
        classes = max(levels, key=lambda level: (not _names_authors(level), _as_classes(level, items)))
    others = [_folded(level) for level in levels if level is not classes]
    named = _name_parts([path.stem for path in paths], classes)
    crossing = _distinct([labels for labels in (*others, *named) if _cuts_across(labels, classes)])
    within_classes = np.array([item.features for item in items])  # There, voices differ more than days do.
    for name in set(classes):
        within_classes[np.equal(classes, name)] -= within_classes[np.equal(classes, name)].mean(axis=0)
    crossing.sort(key=lambda labels: (not _names_authors(labels), -_separation(labels, within_classes)))
    within = (labels for labels in others if len(set(labels)) > len(set(classes)))
    return Layout(ids, classes, crossing[0] if crossing else next(within, None), bool(others), crossing[1:])


def _distinct(labellings: Sequence[Labels]) -> list[Labels]:
    """One of those that divide the files alike, as a first name and a surname do."""
    found: dict[bytes, Labels] = {}
    for labels in labellings:
        _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
        found.setdefault(firsts[codes].tobytes(), labels)
    return list(found.values())


def _levels(folders: list[tuple[str, ...]]) -> list[Labels]:
    """The levels of folders that tell files apart, down to the depth at which most files lie."""
    depths = Counter(len(each) for each in folders if each).most_common(1)
    levels = list(zip_longest(*folders, fillvalue=""))[: depths[0][0] if depths else 0]
    varied: list[Labels] = [level for level in levels if len(set(level) - {""}) > 1]
    return [level for level in varied if not set(_folded(level)) <= {"", *SPLITS}] or varied


def _folded(labels: Labels) -> Labels:
    return [label.casefold() for label in labels]


def _cuts_across(labels: Labels, classes: Labels) -> bool:
    """Whether there are several labels, and most files have one that occurs in more than one class."""
    met = defaultdict(set)
    for label, its_class in zip(labels, _folded(classes), strict=True):
        if label and its_class:
            met[label].add(its_class)
    shared = {label for label, its_classes in met.items() if len(its_classes) > 1}
    return len(met) > 1 and sum(label in shared for label in labels) > sum(map(bool, classes)) / 2


def _names_authors(labels: Labels) -> bool:
    return all(_NUMBERED_AUTHOR.fullmatch(re.sub(r"[\W_]", "", each)) for each in _folded(labels) if each)


def _as_classes(labels: Labels, items: Sequence[Item]) -> float:
    """Tells anna/yes from yes/anna: classes differ in their signatures, and authors in their traits."""
    traits = np.array([item.traits for item in items])
    varying = traits[:, np.ptp(traits, axis=0) > 1e-3]
    by_author = sum(_separation(labels, trait[:, None]) for trait in varying.T)
    return _separation(labels, np.array([item.signature for item in items])) - by_author


def _separation(labels: Labels, signatures: Floats) -> float:
    """The share of the variance that lies between the labels, corrected for how many they are."""
    _, codes, sizes = np.unique(_folded(labels), return_inverse=True, return_counts=True)
    centred = signatures - signatures.mean(axis=0)
    sums = np.zeros((len(sizes), centred.shape[1]))
    np.add.at(sums, codes, centred)
    share = ((sums**2).sum(axis=1) / sizes).sum() / ((centred**2).sum() or 1)
    beyond_chance = 1 - (1 - share) * (len(codes) - 1) / max(len(codes) - len(sizes), 1)
    return beyond_chance * len(sizes) / max(len(sizes) - 1, 1)


def _name_parts(stems: Sequence[str], classes: Labels) -> list[Labels]:
    """The first, second and later parts of the names, those with letters before the bare numbers."""
    parts = zip_longest(*map(_parts, stems, classes), fillvalue="")
    return sorted(parts, key=lambda labels: sum(map(str.isdigit, labels)) > len(labels) / 2)


def _parts(stem: str, its_class: str) -> list[str]:
    """What in a name could be its author: not the class, nor the number that ends it, which is the take."""
    parts = re.findall(r"[^\W_]+", _WORD_AND_NUMBER.sub(r"\1", stem.casefold()))
    if its_class.casefold() in parts and not its_class.isdigit():
        parts.remove(its_class.casefold())
    if parts and not _NUMBERED_AUTHOR.fullmatch(parts[-1]):
        parts[-1] = parts[-1].rstrip("0123456789")
    return [
        part
        for part in parts
        if part
        and not _TAKE.fullmatch(part)
        and not (part.isdigit() and len(part) > MOST_AUTHOR_DIGITS)
        and (part.isdigit() or part != its_class.casefold())
    ]
