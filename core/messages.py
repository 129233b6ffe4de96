"""Sentences for the user. They read as English, and keep their parts so that they can be translated."""

from typing import Self


def N_(text: str) -> str:
    """Mark a label for the message catalogue. It is translated where it is shown."""
    return text


class Message(str):
    """A filled-in sentence that remembers its template. A Message among its values is translated too."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        message = super().__new__(cls, template.format(**values))
        message.template, message.values = template, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.template,), self.values


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, the remedy."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = template if isinstance(template, Message) else Message(template, **values)
        super().__init__(self.message)
