"""What was noticed in the cells of many columns, gathered into one notice of each kind."""

from collections import defaultdict
from collections.abc import Iterator

from intan.messages import MOST_ITEMS_LISTED, Message, Phrase, counted, phrase
from intan.tables.arranging import MOST_NAMES_KEPT

MISSING_WORDS = phrase("table_gap_words", "Cells with {words:q} were read as gaps in {names:q}.")
INFINITIES = counted(
    "table_infinities",
    "{count} infinite value in {names:q} became a gap.",
    "{count} infinite values in {names:q} became gaps.",
)
STRAY_WORDS = counted(
    "table_stray_words",
    "{count} cell does not fit its column of numbers or dates and was read as a gap: {cells}.",
    "{count} cells do not fit their columns of numbers or dates and were read as gaps, such as {cells}.",
)
MIXED_COLUMNS = phrase(
    "table_mixed_columns",
    "Some columns mix numbers with words, such as {cells}, and were not read as numbers. "
    "Make such a column numeric to turn its words into gaps.",
)
CODES = phrase(
    "table_codes",
    "The digits in {names:q} were kept as codes, since they have leading zeros or are very long.",
)
DAY_COUNTS = phrase("table_day_counts", "The numbers in {names:q} were read as dates.")
UNITS = phrase("table_units", "The numbers in {names:q} were read without their unit, such as {unit:q}.")
CASE_MERGED = phrase(
    "table_case_merged", "In {names:q}, values that differ only in letter case were merged: {values:q}."
)
CASE_KEPT = phrase(
    "table_case_kept", "In {names:q}, the values {values:q} differ only in letter case and were kept apart."
)


class CellNotes:
    def __init__(self) -> None:
        self.names: dict[Phrase, list[str]] = defaultdict(list)
        self.counts: dict[Phrase, int] = defaultdict(int)
        self.missing_words: dict[str, None] = {}
        self._examples: dict[Phrase, list[Message | str]] = defaultdict(list)
        self._doubts: dict[str, Message] = {}

    def add_example(self, notice: Phrase, example: Message | str) -> None:
        if len(self._examples[notice]) < MOST_ITEMS_LISTED and example not in self._examples[notice]:
            self._examples[notice].append(example)

    def add_doubt(self, doubt: Message) -> None:
        self._doubts.setdefault(doubt.code, doubt)

    def warnings(self) -> Iterator[Message]:
        """Where a cell may have been read otherwise than it was meant."""
        if cells := self._examples[STRAY_WORDS]:
            yield STRAY_WORDS(count=self.counts[STRAY_WORDS], cells=cells)
        if cells := self._examples[MIXED_COLUMNS]:
            yield MIXED_COLUMNS(cells=cells)
        yield from self._doubts.values()

    def notices(self) -> Iterator[Message]:
        if names := self._named(MISSING_WORDS):
            yield MISSING_WORDS(words=list(self.missing_words), names=names)
        if names := self._named(INFINITIES):
            yield INFINITIES(count=self.counts[INFINITIES], names=names)
        if names := self._named(CODES):
            yield CODES(names=names)
        if names := self._named(DAY_COUNTS):
            yield DAY_COUNTS(names=names)
        if names := self._named(UNITS):
            yield UNITS(names=names, unit=self._examples[UNITS][0])
        for notice in (CASE_MERGED, CASE_KEPT):
            if names := self._named(notice):
                yield notice(names=names, values=self._examples[notice])

    def _named(self, notice: Phrase) -> list[str]:
        return list(dict.fromkeys(self.names[notice]))[:MOST_NAMES_KEPT]
