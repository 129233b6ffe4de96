"""Bring the message catalogues up to date with the source: python -m scripts.catalogues

New messages are added with an empty translation, which the tests refuse, and unused ones are dropped.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from core.data.sources import SOURCES, bundled_table
from playground.language import LANGUAGES, LOCALE
from playground.lessons.course import lessons

ROOT = Path(__file__).resolve().parent.parent
MARKERS = dict.fromkeys(("_", "N_", "Message", "InputError"), (1,))

Messages = Iterator[tuple[str, str]]  # each with the file that it is from


def interface_messages() -> Messages:
    for package in ("core", "playground"):
        for file, _line, message, *_rest in extract_from_dir(ROOT / package, keywords=MARKERS):
            yield str(message), f"{package}/{file}"
    for name in sorted({source.table for source in SOURCES.values()} - {""}):
        table = bundled_table(name)
        for text in (*table.names, table.target, *table.class_names):
            yield str(text), f"core/data/tables/{name}.csv"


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
