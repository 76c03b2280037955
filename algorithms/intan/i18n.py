"""The reader's language, and the functions that speak it."""

import io
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from typing import Any, Self

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from pydantic import BaseModel

from intan.messages import ENGLISH, Language, Message
from intan.resources import resource

LANGUAGES = ("en", "ru")

reader: ContextVar[Language] = ContextVar("reader", default=ENGLISH)


@cache
def language(code: str) -> Language:
    if code == "en":
        return ENGLISH
    compiled = io.BytesIO()
    with (resource("locales") / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Language(code, Translations(compiled))


def say(message: Message) -> str:
    return reader.get().say(message)


def _(text: str, /, **params: Any) -> str:
    """Translate ``text``. Parameters fill it as they fill a phrase."""
    return _filled(reader.get().translations.gettext(text) if text else "", params)


def ngettext(singular: str, plural: str, count: int, /, **params: Any) -> str:
    return _filled(reader.get().translations.ngettext(singular, plural, count), {"count": count, **params})


def _filled(text: str, params: dict[str, Any]) -> str:
    return reader.get().vformat(text, (), params) if params else text


class MessageView(BaseModel):
    code: str
    text: str

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(code=message.code, text=say(message))

    @classmethod
    def maybe(cls, message: Message | None) -> Self | None:
        return None if message is None else cls.of(message)

    @classmethod
    def each(cls, messages: Iterable[Message]) -> list[Self]:
        return [cls.of(message) for message in messages]
