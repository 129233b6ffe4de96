"""Bring the message catalogues up to date with the source: python -m scripts.catalogues

New messages are added with an empty translation, which the tests refuse, and unused ones are dropped.
"""

import ast
from collections.abc import Callable, Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from core.datasets.sources import SOURCES, bundled_table
from playground.lessons.course import lessons
from playground.text.language import LANGUAGES, LOCALE

ROOT = Path(__file__).resolve().parent.parent
MARKERS = ("_", "N_", "Message", "InputError")

Messages = Iterator[tuple[str, str]]  # each with the file that it is from


def interface_messages() -> Messages:
    # Read from the syntax tree, because Babel's extractor misses a call inside an f-string.
    for path in sorted(path for package in ("core", "playground") for path in (ROOT / package).rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        for call in sorted((node for node in nodes if isinstance(node, ast.Call)), key=lambda c: c.lineno):
            match call:
                case ast.Call(ast.Name(marker), [ast.Constant(str(message)), *_]) if marker in MARKERS:
                    yield message, path.relative_to(ROOT).as_posix()
    for name in sorted({source.table for source in SOURCES.values()} - {""}):
        table = bundled_table(name)
        for text in (*table.names, table.target, *table.class_names):
            yield str(text), f"core/datasets/tables/{name}.csv"


def lesson_messages() -> Messages:
    for lesson in lessons().values():
        for text in (lesson.title, *(text for step in lesson.steps for text in step.texts())):
            yield text, f"playground/lessons/content/{lesson.file}"


DOMAINS: dict[str, Callable[[], Messages]] = {"interface": interface_messages, "lessons": lesson_messages}


def read(code: str, domain: str) -> Catalog:
    with (LOCALE / code / f"{domain}.po").open("rb") as file:
        return read_po(file)


def update(code: str, domain: str) -> None:
    old = read(code, domain)
    new = Catalog(locale=old.locale, fuzzy=False)
    for message, file in DOMAINS[domain]():
        known = old.get(message)
        new.add(message, known.string if known else "", [(file, 0)])
    with (LOCALE / code / f"{domain}.po").open("wb") as po:
        header = f'msgid ""\nmsgstr ""\n"Language: {old.locale}\\n"\n'
        header += '"Content-Type: text/plain; charset=utf-8\\n"\n\n'
        po.write(f"# This translation is model-written.\n{header}".encode())
        write_po(po, new, width=0, omit_header=True)


if __name__ == "__main__":
    for code in LANGUAGES.keys() - {"en"}:
        for domain in DOMAINS:
            update(code, domain)
