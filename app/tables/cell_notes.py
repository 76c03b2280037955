"""What was noticed in the cells of many columns, gathered into one notice of each kind."""

from collections import defaultdict
from collections.abc import Iterator

from algorithms.messages import MOST_ITEMS_LISTED, Message, Phrase
from app.tables import reading_phrases as say
from app.tables.arranging import MOST_NAMES_KEPT


class CellNotes:
    def __init__(self) -> None:
        self.names: dict[Phrase, list[str]] = defaultdict(list)
        self.counts: dict[Phrase, int] = defaultdict(int)
        self.gap_words: dict[str, None] = {}
        self._examples: dict[Phrase, list[Message | str]] = defaultdict(list)
        self._doubts: dict[str, Message] = {}

    def add_example(self, notice: Phrase, example: Message | str) -> None:
        if len(self._examples[notice]) < MOST_ITEMS_LISTED and example not in self._examples[notice]:
            self._examples[notice].append(example)

    def add_doubt(self, doubt: Message) -> None:
        self._doubts.setdefault(doubt.code, doubt)

    def warnings(self) -> Iterator[Message]:
        """Where a cell may have been read otherwise than it was meant."""
        if cells := self._examples[say.STRAY_WORDS]:
            yield say.STRAY_WORDS(count=self.counts[say.STRAY_WORDS], cells=cells)
        if cells := self._examples[say.MIXED_COLUMNS]:
            yield say.MIXED_COLUMNS(cells=cells)
        yield from self._doubts.values()

    def notices(self) -> Iterator[Message]:
        if names := self._named(say.GAP_WORDS):
            yield say.GAP_WORDS(words=list(self.gap_words), names=names)
        if names := self._named(say.INFINITIES):
            yield say.INFINITIES(count=self.counts[say.INFINITIES], names=names)
        if names := self._named(say.CODES):
            yield say.CODES(names=names)
        if names := self._named(say.DAY_COUNTS):
            yield say.DAY_COUNTS(names=names)
        if names := self._named(say.UNITS):
            yield say.UNITS(names=names, unit=self._examples[say.UNITS][0])
        for notice in (say.CASE_MERGED, say.CASE_KEPT):
            if names := self._named(notice):
                yield notice(names=names, values=self._examples[notice])

    def _named(self, notice: Phrase) -> list[str]:
        return list(dict.fromkeys(self.names[notice]))[:MOST_NAMES_KEPT]
