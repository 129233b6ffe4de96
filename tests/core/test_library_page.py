import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

import core
from core.settings import CHOICES, DEFAULTS, Settings

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "library.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["library.md", "notebooks.md"])
def test_the_examples_run(name):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / name).read_text(encoding="utf-8"), flags=re.DOTALL)
    assert examples
    exec(compile("\n".join(examples), name, "exec"), {})


def test_every_setting_and_choice_is_listed():
    names = [field.name for field in fields(Settings)] + [
        name for table in CHOICES.values() for name in table
    ]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize("function", [core.fit, core.path, core.cross_validate, core.kept_shares])
def test_help_explains_every_keyword(function):
    explained = re.findall(r"^(\w+(?:, \w+)?)\n    \S", inspect.getdoc(function), flags=re.MULTILINE)
    names = set(", ".join(explained).split(", "))
    assert inspect.signature(function).parameters.keys() - names == {"refused"}


def test_fit_has_every_setting_with_its_default_and_its_choices():
    keywords = inspect.signature(core.fit).parameters
    assert {name: keywords[name].default for name in DEFAULTS} == DEFAULTS
    assert [name for table in CHOICES.values() for name in table if f'"{name}"' not in core.fit.__doc__] == []
