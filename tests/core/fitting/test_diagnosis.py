"""The rule that says whether two results differ, and the diagnosis of a run that has not arrived."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel
from statsmodels.stats.contingency_tables import mcnemar

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import prepare_data
from core.fitting import fit_with
from core.results.comparison import difference, really_worse

LINE = {"source": "line", "degree": 1, "prior": "flat", "optimizer": "gd", "batch_size": None}
EVERYTHING = ("learning_rate", "schedule", "epochs")
FAULTS = [
    ({"optimizer": "gd", "batch_size": None, "learning_rate": 10.0}, "rate too large"),
    (LINE | {"learning_rate": 2.0}, "rate too large"),
    (LINE | {"learning_rate": 5.0}, "rate too large"),
    (LINE | {"learning_rate": 0.0001}, "rate too small"),
    (LINE | {"batch_size": 1, "learning_rate": 0.2, "schedule": "constant"}, "batch noise"),
    (LINE | {"standardize": False, "epochs": 5}, "too few epochs"),
    ({"source": "blobs", "noise": 0.1, "degree": 1, "model": "perceptron", "epochs": 1}, "too few epochs"),
]


def fitted_of(changes):
    experiment = Experiment().but(**changes)
    return FittedExperiment(experiment, prepare_data(experiment))


@pytest.mark.parametrize("rows", [3, 10, 50, 4000])
def test_a_difference_is_real_where_the_paired_t_test_says_so(rows):
    generator, answers = np.random.default_rng(rows), set()
    for shift in np.linspace(0, 8, 200) / np.sqrt(rows):
        hardness = 10 * generator.exponential(size=rows)
        errors, others = hardness + shift + generator.normal(size=rows), hardness
        found, test = difference(errors, others), ttest_rel(errors, others)
        assert found.mean / found.standard_error == pytest.approx(test.statistic)
        assert found.is_real == (test.pvalue < 0.05 and abs(test.statistic) > 2)
        answers.add(found.is_real)
    assert answers == {False, True}


@pytest.mark.parametrize(("worse", "better"), [(4, 0), (5, 0), (6, 0), (7, 1), (9, 1), (19, 8), (20, 8)])
def test_accuracies_differ_only_where_mcnemars_exact_test_says_so(worse, better):
    errors, others = np.zeros((2, 200))
    errors[:worse], others[worse : worse + better] = 1, 1
    assert difference(errors, others).is_real == (mcnemar([[0, worse], [better, 0]]).pvalue < 0.05)


def test_one_row_in_thousands_is_no_difference_and_nor_is_rounding():
    errors = np.zeros((3, 4038))
    errors[0, :60], errors[1, :61], errors[2, :90] = 1, 1, 1
    assert really_worse(list(errors)) == [2]
    assert not difference(np.ones(50) + 1e-13, np.ones(50)).is_real
    assert not difference(np.ones(1), np.zeros(1)).is_real


@pytest.mark.parametrize(("changes", "cause"), FAULTS)
def test_the_cause_is_named_and_its_remedy_works(changes, cause):
    fitted = fitted_of(changes)
    assert fitted.diagnosis.cause == cause
    remedy = fitted.diagnosis.remedy(EVERYTHING)
    followed = fit_with(*fitted.prepared.train, replace(fitted.settings, **remedy.changes))
    assert (followed.status == "converged") == remedy.arrives
    assert remedy.arrives or remedy.distance < fitted.diagnosis.distance / 10


def test_a_remedy_changes_only_what_can_be_adjusted():
    diagnosis = fitted_of(LINE | {"learning_rate": 2.0}).diagnosis
    assert diagnosis.remedy(["epochs"]) is None
    assert diagnosis.remedy(["optimizer"]).changes == {"optimizer": "exact"}


def test_a_run_that_has_arrived_has_no_fault_and_separable_rows_have_no_optimum():
    assert fitted_of(LINE).diagnosis.cause is None
    assert (
        fitted_of({"source": "blobs", "noise": 0.1, "degree": 1, "prior": "flat"}).diagnosis.cause
        == "no optimum"
    )
