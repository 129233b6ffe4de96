"""An experiment's settings as plain values, for links and files. Every setting is written, so that a later
change of a default cannot change what was stored."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from core.datasets.drawing import Drawing
from core.experiment import UPLOAD, Experiment, check_whole, checked
from core.messages import InputError
from playground.state.table_reference import TableReference

VERSION = 2
SETTINGS = tuple(
    item.name for item in fields(Experiment) if item.name not in ("drawing", "upload", "is_balanced")
)
# The keywords of `read`. A sheet goes by its position, since its name is the user's text.
_CORRECTIONS = {
    "separator": str,
    "decimal": str,
    "header": bool,
    "skip_rows": int,
    "sheet": int,
    "encoding": str,
    "keep_na": bool,
    "keep_case": bool,
}


def settings_of(experiment: Experiment) -> dict[str, Any]:
    return {name: getattr(experiment, name) for name in SETTINGS}


def experiment_from(settings: dict[str, Any], drawing: Drawing, upload: Any = None) -> Experiment:
    values = {name: checked(name, value) for name, value in settings.items()}
    if values.get("source") == UPLOAD and upload is None:
        raise InputError("It asks for a table that it does not hold.")
    experiment = Experiment(drawing=drawing, upload=upload, **values)
    check_whole(experiment)
    if upload:
        upload.encoded(experiment.test_share, experiment.data_seed)  # refuses choices that do not suit it
    return experiment


def reference_record(reference: TableReference | None) -> dict[str, Any] | None:
    """Return the reference as it goes into links and files, which leave out the file's name."""
    if reference is None:
        return None
    return {name: value for name, value in asdict(reference).items() if name != "name"}


def reference_from(record: dict[str, Any] | None) -> TableReference | None:
    if record is None:
        return None
    values: dict[str, Any] = {
        "features": tuple(record["features"]),
        "columns": checked("columns", record["columns"]),
    }
    pairs: dict[str, Any] = {
        name: tuple(map(tuple, record.get(name, ()))) for name in ("kinds", "references")
    }
    reference = TableReference(**record | values | pairs)
    positions = [reference.target, *reference.features, reference.positive or 0, *dict(reference.kinds)]
    positions += [one for column, level in reference.references for one in (column, level)]
    if not (
        all(type(position) is int and position >= 0 for position in positions)
        and all(kind in ("number", "category") for _column, kind in reference.kinds)
        and all(type(text) is str for text in (reference.digest, reference.board, reference.name))
        and reference.task in ("classification", "regression")
        and reference.missing in ("drop", "fill")
        and type(reference.is_in_use) is bool
    ):
        raise ValueError("a reference to a table with a value of the wrong type")
    return replace(reference, corrections=corrections_from(reference.corrections))


def corrections_from(record: Mapping[str, Any]) -> dict[str, Any]:
    if not all(type(value) is _CORRECTIONS[name] for name, value in record.items()):
        raise ValueError("a correction of the wrong type")
    "".join(map(str, record.values())).encode()  # raises unless each is proper text
    return dict(record)


def check_version(version: int, newest: int = VERSION) -> None:
    if version < 1:
        raise ValueError("no such version")
    if version > newest:
        raise InputError("It was made with a newer version of Linear Playground. Upgrade to open it.")
