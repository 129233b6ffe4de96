"""Nothing is untranslated."""

import ast
import re
from string import Formatter

import pytest

from scripts.catalogues import DOMAINS, MARKERS, ROOT, read

HAN = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def placeholders(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_catalogue_has_every_message_in_chinese_and_no_other(domain):
    entries = {entry.id: entry for entry in read("zh", domain) if entry.id}
    assert set(entries) == {message for message, _file in DOMAINS[domain]()}, (
        "run python -m scripts.catalogues"
    )
    assert [key for key, entry in entries.items() if not entry.string or entry.fuzzy] == []
    has_words = [
        key for key in entries if re.search(r"[a-z]{3,} [a-z]{3,}", re.sub(r"\{.*?\}|\$.*?\$", "", key))
    ]
    assert [key for key in has_words if not HAN.search(entries[key].string)] == []


def test_translations_keep_their_placeholders():
    entries = [entry for entry in read("zh", "interface") if entry.id]
    assert [entry.id for entry in entries if placeholders(entry.id) != placeholders(entry.string)] == []


def test_no_message_is_built_before_it_is_translated():
    built = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for package in ("core", "playground")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in MARKERS
        and isinstance(node.args[0], ast.JoinedStr | ast.BinOp | ast.IfExp)
    ]
    assert built == []
