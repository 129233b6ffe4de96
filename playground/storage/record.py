"""An experiment's settings as plain values, for links and files. Every setting is written, so that a later
change of a default cannot change what was stored."""

import zlib
from dataclasses import fields
from typing import Any

from core.data.drawing import Drawing
from core.experiment import UPLOAD, Experiment, check_whole, checked
from core.messages import InputError

VERSION = 1
SETTINGS = tuple(item.name for item in fields(Experiment) if item.name not in ("drawing", "upload"))
# What taking apart a stored form raises when that is not as we wrote it.
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError, zlib.error)


def without_table(experiment: Experiment) -> Experiment:
    """The same settings on built-in data of the same task, for where the user's table may not go."""
    stand_in = "wave" if experiment.task == "regression" else "moons"
    return experiment.but(source=stand_in, upload=None)


def settings_of(experiment: Experiment) -> dict[str, Any]:
    return {name: getattr(experiment, name) for name in SETTINGS}


def experiment_from(settings: dict[str, Any], drawing: Drawing, upload: Any = None) -> Experiment:
    values = {name: checked(name, value) for name, value in settings.items()}
    if values.get("source") == UPLOAD and upload is None:
        raise InputError("It asks for a table that it does not hold.")
    experiment = Experiment(drawing=drawing, upload=upload, **values)
    check_whole(experiment)
    return experiment


def check_version(version: int) -> None:
    if version < 1:
        raise ValueError("no such version")
    if version > VERSION:
        raise InputError("It was made with a newer version of Linear Playground. Upgrade to open it.")
