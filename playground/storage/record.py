"""An experiment's settings as plain values, for links and files. Every setting is written, so that a later
change of a default cannot change what was stored."""

from dataclasses import fields
from typing import Any

from core.data.drawing import Drawing
from core.experiment import Experiment, check_whole, checked
from core.messages import InputError

VERSION = 1
SETTINGS = tuple(item.name for item in fields(Experiment) if item.name not in ("drawing", "upload"))


def settings_of(experiment: Experiment) -> dict[str, Any]:
    return {name: getattr(experiment, name) for name in SETTINGS}


def experiment_from(settings: dict[str, Any], drawing: Drawing, upload: Any = None) -> Experiment:
    values = {name: checked(name, value) for name, value in settings.items()}
    experiment = Experiment(drawing=drawing, upload=upload, **values)
    check_whole(experiment)
    return experiment


def check_version(version: int) -> None:
    if version > VERSION:
        raise InputError("It was made with a newer version of Linear Playground. Upgrade to open it.")
