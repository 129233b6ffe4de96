"""The visitor's language. English is the source; the others are gettext catalogues in `locale`."""

import re
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.pofile import read_po

from core.messages import Message

LANGUAGES = {"en": "English", "zh": "简体中文"}
LOCALE = Path(__file__).parent / "locale"

_COUNTED = "class|column|epoch|error|feature|mistake|parameter|point|row|term|update|weight|zero"
_current = ContextVar("language", default="en")


def language() -> str:
    return _current.get()


def use_language(code: str) -> None:
    """Set the language of this thread. Each run of a script has a thread, and so a language, of its own."""
    _current.set(code)


@cache
def _translations(code: str) -> dict[str, str]:
    entries: list[Any] = []
    for path in sorted((LOCALE / code).glob("*.po")):
        with path.open("rb") as file:
            entries += read_po(file)
    return {str(entry.id): str(entry.string) for entry in entries if entry.id and entry.string}


def _(template: str, /, **values: object) -> str:
    """Translate one of our own sentences or labels, and fill it in. Users' text is never the template."""
    text = _translations(language()).get(template, template)
    if not values:
        return text
    if ones := [name for name, value in values.items() if str(value) == "1"]:
        text = singular(text, rf"\{{(?:{'|'.join(ones)})(?::,)?\}}")
    return text.format(**{name: said(v) if isinstance(v, str) else v for name, v in values.items()})


def singular(text: str, one: str) -> str:
    """Where the pattern `one` stands for the number 1, put the English noun after it in the singular."""
    return re.sub(rf"({one} (?:\w+ )?)({_COUNTED})(?:e?s)\b", r"\1\2", text)


def said(text: str) -> str:
    """Translate a Message from `core`. Any other string, such as a user's column name, stays as it is."""
    return _(text.template, **text.values) if isinstance(text, Message) else text


def listed(items: list[str]) -> str:
    return _(", ").join(items)


def sentences(*phrases: str) -> str:
    """Join sentences. Chinese puts no space between sentences."""
    return ("" if language() == "zh" else " ").join(part for part in phrases if part)
