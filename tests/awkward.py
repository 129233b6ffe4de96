"""Names and labels that Markdown, HTML, Python or a spreadsheet would take for something else."""

import numpy as np
import pandas as pd

from core.data.columns import TableChoices
from core.data.upload import Upload
from core.experiment import UPLOAD, Experiment

AWKWARD = (
    "=1+1",
    "</script><b id=bold>x</b>",
    "**stars** [link](#here) :red[red] $x$",
    '"""; exit() # {0} \\',
    "@SUM(A1); =2",
    "_index",
)


def awkward_table():
    """Five number columns, and last a target with three classes."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 5)).round(3)
    classes = (X[:, :3] + rng.normal(size=(90, 3))).argmax(axis=1)
    table = pd.DataFrame(X, columns=[*AWKWARD[:2], *AWKWARD[3:]])
    table[AWKWARD[2]] = np.array(AWKWARD)[classes]
    return table


def awkward_experiment():
    table = awkward_table()
    upload = Upload.of(
        table, TableChoices(AWKWARD[2], table.columns[:5], "classification", "drop"), "secret.csv"
    )
    return Experiment().but(source=UPLOAD, upload=upload, degree=1)
