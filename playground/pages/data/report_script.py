"""The script in a report. It reads the user's own file again, so that the report need not hold their rows."""

import pprint
from dataclasses import asdict

from core.datasets.drawing import Drawing
from core.experiment.fitted import FittedExperiment
from playground.settings import run_name
from playground.sharing.exports.script import core_script, keywords_of

_SCRIPT = '''"""Repeats the report's model. Needs the linear-playground package."""

import sys

import pandas as pd

import core
from core.data.columns import TableChoices
from core.data.encoding import encode
from core.data.reading import read

path = sys.argv[1] if len(sys.argv) > 1 else {name!r}
table = read(path{corrections}).table
choices = TableChoices(
{choices}
)
data = encode(table, choices, test_share={share!r}, seed={seed!r})
X, y = pd.DataFrame(data.X, columns=data.feature_names), data.y

run = core.fit(
    X[~data.is_test],
    y[~data.is_test],
{keywords}
)
print(run)
if data.is_test.any():
    print(run.evaluate(X[data.is_test], y[data.is_test], frames=-1, threshold={threshold!r}))
'''


def holds_rows(fitted: FittedExperiment) -> bool:
    """Return whether the file alone would not give the model's rows, so that the script has to hold them."""
    features = fitted.prepared.features
    return fitted.experiment.drawing != Drawing() or features.degree > 1 or features.noise_columns > 0


def report_script(fitted: FittedExperiment) -> str:
    """Write the script. Users' text enters only as string literals."""
    experiment, upload = fitted.experiment, fitted.experiment.upload
    assert upload
    if holds_rows(fitted):
        return core_script([(run_name(fitted), fitted)])
    choices = {name: value for name, value in asdict(upload.choices).items() if value}
    written = {name: pprint.pformat(value, width=90, compact=True) for name, value in choices.items()}
    return _SCRIPT.format(
        name=upload.name,
        corrections="".join(f", {name}={value!r}" for name, value in upload.corrections.items()),
        choices="\n".join(
            f"    {name}={text},".replace("\n", "\n        ") for name, text in written.items()
        ),
        share=experiment.test_share if fitted.test else 0.0,
        seed=experiment.data_seed,
        keywords="\n".join(f"    {keyword}," for keyword in keywords_of(fitted)),
        threshold=fitted.threshold,
    )
