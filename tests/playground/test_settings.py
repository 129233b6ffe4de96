"""Values that are typed for a setting."""

import pytest

from core.experiment import Experiment
from core.messages import InputError
from playground.settings import SETTINGS, typed_value


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("learning_rate", " 0.037 ", 0.037),
        ("learning_rate", "0,05", 0.05),
        ("learning_rate", "1E-3", 0.001),
        ("learning_rate", "1e−3", 0.001),
        ("learning_rate", "０．２", 0.2),
        ("learning_rate", "Auto", None),
        ("strength", ".123456", 0.123456),
        ("batch_size", "1,500", 1500),
        ("batch_size", "all", None),
        ("batch_size", "", None),
    ],
)
def test_a_value_is_read_as_typed_and_reads_back(name, text, value):
    assert typed_value(Experiment(), name, text) == value
    assert typed_value(Experiment(), name, SETTINGS[name].show(value)) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("learning_rate", "-1"),
        ("learning_rate", "nan"),
        ("strength", ""),
        ("strength", "1e99"),
        ("batch_size", "2.5"),
    ],
)
def test_anything_else_is_refused_with_the_range(name, text):
    with pytest.raises(InputError, match=f"number from .+ to .+, so “{text}” is not used"):
        typed_value(Experiment(), name, text)
