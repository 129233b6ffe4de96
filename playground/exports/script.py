"""Python scripts that stand alone: the rows are inside. Users' text enters only as string literals."""

import pprint
import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np

from core.settings import DEFAULTS
from core.studies import report
from core.studies.study import Study
from playground.figures.weights import score_names
from playground.language import said
from playground.offload import MANY_CELLS, offloaded

_SCRIPT = '''"""{purpose}"""

import io

import numpy as np
{imports}

{constants}


def training_rows():
{rows}


{fitting}


def main():
    weights, intercept = fit(*training_rows())
    for score, row, constant in zip(SCORES, np.atleast_2d(weights), np.atleast_1d(intercept)):
        print(score)
        for name, value in zip([*FEATURES, "(intercept)"], [*row, constant]):
            print(f"{{value:18.10g}}  {{name}}")
    return weights, intercept


# {columns}, {target}, and 1 for a test row.
ROWS = """\\
{data}
"""

if __name__ == "__main__":
    weights, intercept = main()
'''


def script(study: Study, purpose: str, imports: Sequence[str], fitting: str) -> str:
    """`fitting` defines `fit(X, y)`, which returns the weights and the intercept in the data's own units."""
    sample, run = study.sample, study.run
    dataset, features = sample.dataset, sample.features
    constants = {"FEATURES": features.names, "SCORES": [dataset.target]}
    if not dataset.is_regression:
        constants["CLASSES"] = dataset.class_names
        constants["SCORES"] = (
            score_names(sample, run) if run.strategy else [dataset.class_names[run.classes[1]]]
        )
    noise = report.all_features(study)[:, len(features.powers) :]
    table = np.column_stack([dataset.X, noise, dataset.y, dataset.is_test])
    return _SCRIPT.format(
        purpose=purpose,
        imports="\n".join(imports),
        constants="\n".join(f"{name} = {_literal(texts)}" for name, texts in constants.items()),
        rows=textwrap.indent(_training_rows(study), "    "),
        fitting=fitting.strip(),
        columns="The inputs, the noise features" if features.noise_columns else "The inputs",
        target="the target" if dataset.is_regression else "the position in CLASSES",
        data=offloaded(partial(_as_lines, table), table.size > MANY_CELLS),
    )


def _as_lines(table: np.ndarray) -> str:
    return "\n".join(",".join(repr(value).removesuffix(".0") for value in row.tolist()) for row in table)


def _literal(texts: Sequence[str]) -> str:
    return pprint.pformat([str(said(text)) for text in texts], width=98, compact=True)


def _training_rows(study: Study) -> str:
    features = study.sample.features
    lines = [
        'table = np.loadtxt(io.StringIO(ROWS), delimiter=",", ndmin=2)',
        "table = table[table[:, -1] == 0]",
        "X, y = table[:, :-2], table[:, -2]" + ("" if study.sample.dataset.is_regression else ".astype(int)"),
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


def core_script(study: Study) -> str:
    given = {name: getattr(study.settings, name) for name in DEFAULTS}
    keywords = [
        f"        {name}={value!r},\n"
        for name, value in given.items()
        if value != DEFAULTS[name] or name == "model"
    ]
    fitting = (
        f"def fit(X, y):\n    run = core.fit(\n        X,\n        y,\n{''.join(keywords)}    )\n"
        '    print(run.status, "with objective", run.history.objective[-1])\n'
        "    return run.weights, run.intercept"
    )
    purpose = "Repeats a run of Linear Playground, update for update. Needs the linear-playground package."
    return script(study, purpose, ["", "import core"], fitting)
