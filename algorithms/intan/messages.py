"""Notices, errors and verdicts as a code with parameters, put into words only when shown.

A sentence is declared once, beside the code that raises it::

    TOO_FEW = counted("too_few", "{name:q} has {count} row.", "{name:q} has {count} rows.")
    raise Refusal(TOO_FEW(name="rare", count=1))

Parameters are text, numbers, other messages or lists of these. ``{x:q}`` quotes, ``{x:%}`` gives a
percentage, ``{x:d}`` leaves digits ungrouped, ``{x:t}`` translates text marked with ``N_``, and ``{x:or}``
joins a list with "or" in place of "and".
"""

import gettext
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from string import Formatter
from typing import Any

from babel.lists import format_list
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent

from intan.resources import resource

MOST_ITEMS_LISTED = 12


def N_(text: str) -> str:
    """Mark ``text`` for translation where it is shown."""
    return text


@dataclass(frozen=True)
class Message:
    code: str
    params: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return ENGLISH.say(self)

    def reworded(self, phrases: Mapping[str, "Phrase"]) -> "Message":
        """With other phrases in place of those with the given codes, also among its parameters."""
        params = {
            name: Message(**value).reworded(phrases) if isinstance(value, dict) else value
            for name, value in self.params.items()
        }
        return phrases.get(self.code, Phrase(self.code, ""))(**params)


class Refusal(ValueError):
    """Input that cannot be used. ``field`` names the setting to change, as in ``candidates.0.params.k``."""

    def __init__(self, message: Message, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


@dataclass(frozen=True)
class Phrase:
    code: str
    text: str
    plural: str | None = None

    def __call__(self, **params: Any) -> Message:
        return Message(self.code, {name: _plain(value) for name, value in params.items()})


PHRASES: dict[str, Phrase] = {}


def phrase(code: str, text: str) -> Phrase:
    return _register(Phrase(code, text))


def counted(code: str, singular: str, plural: str) -> Phrase:
    """A phrase whose form follows its ``count`` parameter."""
    return _register(Phrase(code, singular, plural))


def _register(new: Phrase) -> Phrase:
    if PHRASES.setdefault(new.code, new) != new:
        raise ValueError(f"The message code {new.code!r} is taken.")
    return new


@cache
def extracted_phrases() -> dict[str, Phrase]:
    """What `make messages` found: a stored message may come from code that this process never imports."""
    with (resource("locales") / "phrases.pot").open("rb") as file:
        texts = {str(entry.context): entry.id for entry in read_po(file) if entry.id}
    return {code: Phrase(code, *([text] if isinstance(text, str) else text)) for code, text in texts.items()}


def _plain(value: Any) -> Any:
    """The value as JSON would give it back, so that a stored message equals a fresh one."""
    if isinstance(value, Message):
        return {"code": value.code, "params": value.params}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


class Language(Formatter):
    """Puts messages and numbers into one language."""

    def __init__(self, code: str, translations: gettext.NullTranslations) -> None:
        self.code = code
        self.translations = translations

    def say(self, message: Message) -> str:
        known = PHRASES.get(message.code) or extracted_phrases().get(message.code)
        if known is None:  # Stored by a plug-in that has since been removed.
            return message.code
        if known.plural is None:
            text = self.translations.gettext(known.text)
        else:
            text = self.translations.ngettext(known.text, known.plural, message.params["count"])
        return self.vformat(text, (), message.params)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return self._listed(value, format_spec)
        if isinstance(value, dict | Message):
            value = self.say(Message(**value) if isinstance(value, dict) else value)
        if format_spec == "t":
            return self.translations.gettext(value)
        if format_spec == "q":
            return self.translations.gettext("“{text}”").format(text=value)
        if format_spec == "%":
            return format_percent(value, "#,##0.#%", locale=self.code)
        if isinstance(value, int | float) and not isinstance(value, bool) and format_spec != "d":
            extreme = 0 < abs(value) < 0.001 or 1e18 < abs(value) < float("inf")
            return format_decimal(value, "0.#E0" if extreme else "#,##0.###", locale=self.code)
        return str(value)

    def _listed(self, values: list[Any], format_spec: str) -> str:
        item_spec = format_spec.removeprefix("or")
        items = [self.format_field(value, item_spec) for value in values[:MOST_ITEMS_LISTED]]
        if (rest := len(values) - len(items)) > 0:
            items.append(self.say(MORE(count=rest)))
        return format_list(items, "or" if format_spec.startswith("or") else "standard", locale=self.code)


ENGLISH = Language("en", gettext.NullTranslations())
MORE = counted("more", "{count} more", "{count} more")
VERBATIM = Phrase("verbatim", "{text}")  # A user's own words, where a message is expected.
_register(VERBATIM)
