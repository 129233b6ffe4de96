"""What the teacher's and the students' files have in common: JSON that names its format and its version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from core.messages import InputError
from playground.state.options import DAMAGE
from playground.storage.record import check_version

MOST_BYTES = 5 * 2**20


@dataclass(frozen=True)
class Envelope:
    format: str
    version: int
    foreign: str  # what to say of a file of another kind

    def written(self, **parts: Any) -> bytes:
        record = {"format": self.format, "version": self.version, **parts}
        return json.dumps(record, indent=1, ensure_ascii=False).encode()

    @contextmanager
    def opened(self, content: bytes) -> Iterator[dict[str, Any]]:
        """Yield the file's record. Whatever goes wrong in taking it apart becomes an InputError."""
        if len(content) > MOST_BYTES:
            raise InputError("It is larger than {size} MB, which no such file is.", size=MOST_BYTES // 2**20)
        try:
            record = json.loads(content)
            is_ours = record["format"] == self.format
        except DAMAGE:
            record, is_ours = {}, f'"{self.format}"'.encode() in content
        if not is_ours:
            raise InputError(self.foreign)
        try:
            check_version(record["version"], self.version)
            yield record
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError("It is damaged or cut short. Ask for it again.") from error


def checked_text(value: object, longest: int) -> str:
    """Return text that came from outside, unless it is none, or could not be written again."""
    if not isinstance(value, str) or len(value) > longest:
        raise ValueError("no text, or too long")
    value.encode()
    return value
