"""Python scripts that stand alone: the rows are inside. Users' text enters only as string literals."""

import pprint
import textwrap
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from core.experiment.fitted import FittedExperiment, NamedFits
from core.settings import DEFAULTS
from playground.figures.weights import score_names
from playground.host.offload import MANY_CELLS, offloaded
from playground.text.language import said

_SCRIPT = '''"""{purpose}"""

import io

import numpy as np
{imports}

{runs}


def report(features, scores, weights, intercept):
    for score, row, constant in zip(scores, np.atleast_2d(weights), np.atleast_1d(intercept)):
        print(score)
        for name, value in zip([*features, "(intercept)"], [*row, constant]):
            print(f"{{value:18.10g}}  {{name}}")
    return weights, intercept


{rows}

if __name__ == "__main__":
{main}
'''
_RUN = """{constants}


def training_rows():
{rows}


{fitting}"""
_ROWS = '''# {columns}, {target}, and 1 for a test row.
{name} = """\\
{data}
"""'''
_REPORT = "report(FEATURES, SCORES, *fit(*training_rows()))"
_EVERY_RUN = """results = {}
for name, run in RUNS.items():
    print(f"== {name}")
    results[name] = run()"""


def script(
    runs: NamedFits, purpose: str, imports: Sequence[str], fitting: Callable[[FittedExperiment], str]
) -> str:
    """Write a script that fits each run.

    `fitting` defines `fit(X, y)`, which returns the weights and the intercept in the data's own units.

    Of several runs, each is a function, and `results` has their weights and intercepts by name.
    """
    tables: dict[bytes, tuple[str, str]] = {}  # runs on the same rows share them
    sections = []
    for _name, fitted in runs:
        table = _table(fitted)
        if (key := table.tobytes()) not in tables:
            name = f"ROWS_{len(tables) + 1}" if tables else "ROWS"
            tables[key] = name, _rows(fitted, name, table)
        sections.append(_run(fitted, tables[key][0], fitting(fitted)))
    text, main = sections[0], f"weights, intercept = {_REPORT}"
    if len(runs) > 1:
        bodies = (f"{section}\n\nreturn {_REPORT}".replace("\n\n\n", "\n\n") for section in sections)
        functions = [
            f"\ndef run_{n}():\n{textwrap.indent(body, '    ')}\n\n" for n, body in enumerate(bodies, 1)
        ]
        entries = [f"    {str(name)!r}: run_{n},\n" for n, (name, _study) in enumerate(runs, 1)]
        text, main = "".join([*functions, "\nRUNS = {\n", *entries, "}"]), _EVERY_RUN
    return _SCRIPT.format(
        purpose=purpose,
        imports="\n".join(dict.fromkeys(imports)),
        runs=text,
        rows="\n\n".join(rows for _name, rows in tables.values()),
        main=textwrap.indent(main, "    "),
    )


def _run(fitted: FittedExperiment, rows_name: str, fitting: str) -> str:
    prepared, run = fitted.prepared, fitted.run
    dataset = prepared.dataset
    constants = {"FEATURES": prepared.features.names, "SCORES": [dataset.target]}
    if not dataset.is_regression:
        constants["CLASSES"] = dataset.class_names
        constants["SCORES"] = (
            score_names(prepared, run) if run.strategy else [dataset.class_names[run.classes[1]]]
        )
    return _RUN.format(
        constants="\n".join(f"{name} = {_literal(texts)}" for name, texts in constants.items()),
        rows=textwrap.indent(_training_rows(fitted, rows_name), "    "),
        fitting=fitting.strip(),
    )


def _table(fitted: FittedExperiment) -> np.ndarray:
    prepared, dataset = fitted.prepared, fitted.prepared.dataset
    noise = prepared.all_features[:, len(prepared.features.powers) :]
    return np.column_stack([dataset.X, noise, dataset.y, dataset.is_test])


def _rows(fitted: FittedExperiment, name: str, table: np.ndarray) -> str:
    return _ROWS.format(
        name=name,
        columns="The inputs, the noise features" if fitted.prepared.features.noise_columns else "The inputs",
        target="the target" if fitted.prepared.dataset.is_regression else "the position in CLASSES",
        data=offloaded(partial(_as_lines, table), table.size > MANY_CELLS),
    )


def _as_lines(table: np.ndarray) -> str:
    return "\n".join(",".join(repr(value).removesuffix(".0") for value in row.tolist()) for row in table)


def _literal(texts: Sequence[str]) -> str:
    return pprint.pformat([str(said(text)) for text in texts], width=98, compact=True)


def _training_rows(fitted: FittedExperiment, rows_name: str) -> str:
    features = fitted.prepared.features
    lines = [
        f'table = np.loadtxt(io.StringIO({rows_name}), delimiter=",", ndmin=2)',
        "table = table[table[:, -1] == 0]",
        "X, y = table[:, :-2], table[:, -2]"
        + ("" if fitted.prepared.dataset.is_regression else ".astype(int)"),
    ]
    if features.degree > 1:
        inputs, degree = len(features.origin), features.degree
        lines += ["# Powers of the inputs, taken about a central point."] + [
            f"{name} = np.vander(X[:, {column}] - {centre!r}, {degree + 1}, increasing=True)"
            for column, (name, centre) in enumerate(zip("uv", features.origin.tolist(), strict=False))
        ]
        products = f"[u[:, d - j] * v[:, j] for d in range(1, {degree + 1}) for j in range(d + 1)]"
        lines.append(f"powers = {products if inputs == 2 else 'u.T[1:]'}")
        lines.append(f"X = np.column_stack([*powers, X[:, {inputs}:]])")
    return "\n".join([*lines, "return X, y"])


def core_script(runs: NamedFits) -> str:
    purpose = "Repeats what Linear Playground ran, update for update. Needs the linear-playground package."
    return script(runs, purpose, ["", "import core"], _core_fitting)


def keywords_of(fitted: FittedExperiment) -> list[str]:
    """Return each keyword of `core.fit` that the run needs, as Python."""
    given = {name: getattr(fitted.settings, name) for name in DEFAULTS}
    if fitted.settings.before:
        given["before"] = {epoch: dict(own) for epoch, own in fitted.settings.before}
    needed = {name: value for name, value in given.items() if value != DEFAULTS[name] or name == "model"}
    if fitted.experiment.is_balanced:
        needed["class_weight"] = fitted.experiment.class_weight
    return [f"{name}={value!r}" for name, value in needed.items()]


def _core_fitting(fitted: FittedExperiment) -> str:
    keywords = [f"        {keyword},\n" for keyword in keywords_of(fitted)]
    return (
        f"def fit(X, y):\n    run = core.fit(\n        X,\n        y,\n{''.join(keywords)}    )\n"
        '    print(run.status, "with objective", run.history.objective[-1])\n'
        "    return run.weights, run.intercept"
    )
