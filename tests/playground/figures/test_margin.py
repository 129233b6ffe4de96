"""The rings and the lines of the hinge are where scikit-learn's support vectors and margin are."""

import numpy as np
import pytest
from sklearn.svm import SVC

from core.experiment import Experiment
from playground.pages.playground.views import training
from playground.stage.marks import Dots, Field
from playground.stage.scene import Plot, leaves
from playground.state.cache import ResultCache

HINGE = Experiment(source="blobs", model="hinge", prior="gaussian", degree=1, standardize=False)


def marks_of(experiment, **options):
    scene = training.scene(ResultCache(), experiment, options)
    plane = next(leaf for leaf in leaves(scene.body) if isinstance(leaf, Plot) and leaf.name == "plane")
    return plane.marks, scene.runs[0].fitted()


@pytest.mark.parametrize("source", ["blobs", "moons"])
def test_the_rings_are_on_the_support_vectors(source):
    marks, fitted = marks_of(HINGE.but(source=source, optimizer="exact"))
    X, y = fitted.prepared.train
    theirs = SVC(kernel="linear", C=100 / len(y), tol=1e-9).fit(X, y)
    (rings,) = (mark for mark in marks if isinstance(mark, Dots))
    assert np.flatnonzero(~np.isnan(rings.x[-1])).tolist() == sorted(theirs.support_)
    assert [mark.cut[0] for mark in marks if isinstance(mark, Field) and mark.cut is not None] == [-1, 1]


def test_the_perceptrons_lines_can_stand_beside_it():
    marks, _fitted = marks_of(HINGE.but(size=50), other_lines=True)
    (lines,) = (mark for mark in marks if getattr(mark, "label", "") == "perceptrons")
    assert lines.weights.shape[1] == 12


def test_on_many_rows_the_rings_wait_for_the_last_frame():
    marks, fitted = marks_of(HINGE.but(size=2000, epochs=5))
    (rings,) = (mark for mark in marks if isinstance(mark, Dots))
    assert np.isnan(rings.x[0]).all()
    assert np.array_equal(~np.isnan(rings.x[1]), fitted.run.history.is_support[-1])
