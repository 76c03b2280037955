"""A message as the API and the command line give it."""

from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel

from intan.i18n import say
from intan.messages import Message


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
