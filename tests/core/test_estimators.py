"""scikit-learn's own checks, and its tools, on our estimators."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LassoCV, LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import core
from core.estimators import LinearClassifier, LinearRegressor
from core.messages import InputError

IRIS = datasets.load_iris(as_frame=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        LinearClassifier(),
        LinearClassifier(prior="laplace"),
        LinearClassifier("hinge", prior="gaussian"),
        LinearClassifier(multiclass="ovo", prior="gaussian"),
        LinearRegressor(),
        LinearRegressor(prior="elastic_net"),
        LinearRegressor("poisson"),
    ],
    ids=str,
)
def test_every_check_of_scikit_learn_passes(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 50
    assert [one["check_name"] for one in results if one["status"] not in ("passed", "skipped")] == []
    assert {one["check_name"] for one in results if one["status"] == "skipped"} <= {"check_array_api_input"}


def test_the_estimators_have_every_keyword_of_fit_with_its_default():
    keywords = core.fit.__kwdefaults__
    assert LinearClassifier().get_params() == {
        k: v for k, v in keywords.items() if k not in ("sample_weight", "check")
    }
    assert keywords.keys() - LinearRegressor().get_params() == {
        "sample_weight",
        "check",
        "multiclass",
        "class_weight",
    }


def test_a_grid_search_over_a_pipeline_scores_as_scikit_learns_own_model_does():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    X, y, strengths = X[:500], y[:500], [0.001, 0.03, 1.0]

    def scores(model, grid):
        search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, scoring="neg_log_loss")
        return search.fit(X, y).cv_results_["mean_test_score"]

    ours = scores(LinearClassifier(prior="gaussian"), {"linearclassifier__strength": strengths})
    grid = {"logisticregression__alpha": [400 * strength for strength in strengths]}
    assert ours == pytest.approx(scores(LogisticRegression(tol=1e-10, solver="newton-cg"), grid), rel=1e-5)


def test_cv_chooses_the_strength_that_lasso_cv_does():
    X, y = datasets.load_diabetes(return_X_y=True)
    X, y = X[:440], y[:440]
    ours, folds = (
        LinearRegressor(prior="laplace", strength="cv").fit(X, y),
        core.cross_validate(X, y, model="linear"),
    )
    peer = LassoCV(
        alphas=folds.strengths, cv=PredefinedSplit(folds.fold_of_row), tol=1e-12, max_iter=10**5
    ).fit(X, y)
    assert ours.strength_ == pytest.approx(peer.alpha_)
    assert ours.coef_ == pytest.approx(peer.coef_, abs=1e-5)
    assert ours.strength == "cv"


def test_names_and_the_run_survive_pickling():
    fitted = LinearClassifier(prior="gaussian", optimizer="adam").fit(
        IRIS.data, IRIS.target_names[IRIS.target]
    )
    back = pickle.loads(pickle.dumps(fitted))
    assert back.feature_names_in_.tolist() == IRIS.feature_names
    assert back.run_.summary().loc["setosa"].index.tolist() == [*IRIS.feature_names, "intercept"]
    assert np.array_equal(back.predict_proba(IRIS.data), fitted.predict_proba(IRIS.data))
    assert len(back.run_.history) == 200


@pytest.mark.parametrize("keywords", [{}, {"multiclass": "ovo"}, {"model": "hinge"}])
def test_scikit_learn_draws_the_boundary_that_is_predicted(keywords):
    X = IRIS.data.to_numpy()[:, :2]
    fitted = LinearClassifier(prior="gaussian", **keywords).fit(X, IRIS.target)
    display = DecisionBoundaryDisplay.from_estimator(fitted, X, grid_resolution=30)
    grid = np.column_stack([display.xx0.ravel(), display.xx1.ravel()])
    assert np.array_equal(display.response.argmax(axis=-1).ravel(), fitted.predict(grid))


def test_a_fit_with_no_optimum_warns_and_a_model_of_the_other_task_is_refused():
    with pytest.warns(ConvergenceWarning, match="separated perfectly"):
        LinearClassifier().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    with pytest.raises(InputError, match="not one for regression"):
        LinearRegressor("logistic").fit([[0], [1]], [0, 1])


@pytest.mark.parametrize(
    ("module", "package", "code"),
    [
        ("sklearn", "scikit-learn", "import core.estimators"),
        ("anywidget", "anywidget", "from playground.notebook import Board"),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_it(module, package, code):
    hide = f"import sys; sys.modules['{module}'] = None; import core, playground.notebook"
    done = subprocess.run([sys.executable, "-c", f"{hide}; {code}"], capture_output=True, text=True)
    assert done.stderr.strip().endswith(f"This needs {package}. Install it with: pip install {package}")
