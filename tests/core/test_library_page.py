import re
from dataclasses import fields
from pathlib import Path

from core.settings import CHOICES, Settings

PAGE = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")


def test_the_examples_run():
    examples = re.findall(r"```python\n(.*?)```", PAGE, flags=re.DOTALL)
    assert examples
    exec(compile("\n".join(examples), "library.md", "exec"), {})


def test_every_setting_and_choice_is_listed():
    names = [field.name for field in fields(Settings)] + [
        name for table in CHOICES.values() for name in table
    ]
    assert [name for name in names if f"`{name}`" not in PAGE] == []
