"""Standard errors against statsmodels and NIST, the reasons to withhold them, and how results show."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import core

COLUMNS = ["weight", "standard_error", "low", "high", "p_value"]


def table_of(name):
    data = getattr(sm.datasets, name).load_pandas()
    return data.exog, data.endog


def with_ones(X):
    return sm.add_constant(X, prepend=False)


def assert_agrees(summary, peer):
    theirs = np.column_stack([peer.params, peer.bse, peer.conf_int(), peer.pvalues])
    assert summary.columns.tolist() == COLUMNS
    np.testing.assert_allclose(summary.to_numpy()[:, :4], theirs[:, :4], rtol=1e-6)
    np.testing.assert_allclose(summary["p_value"], theirs[:, 4], rtol=1e-6, atol=1e-200)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("model", "peer"), [("logistic", sm.Logit), ("probit", sm.Probit)])
def test_two_classes(model, peer, standardize):
    X, y = table_of("fair")
    summary = core.fit(X, y > 0, model=model, standardize=standardize).summary()
    theirs = peer(1.0 * (y > 0), with_ones(X)).fit(disp=0, tol=1e-13)
    assert summary.index.tolist() == [*X.columns, "intercept"]
    assert_agrees(summary, theirs)
    assert (summary.attrs["deviance"], summary.attrs["aic"]) == pytest.approx((-2 * theirs.llf, theirs.aic))


@pytest.mark.parametrize(("model", "target"), [("linear", np.positive), ("log_linear", np.log)])
def test_least_squares(model, target):
    X, y = table_of("stackloss")
    summary, theirs = core.fit(X, y, model=model).summary(), sm.OLS(target(y), with_ones(X)).fit()
    assert_agrees(summary, theirs)
    assert (summary.attrs["deviance"], summary.attrs["aic"]) == pytest.approx((theirs.ssr, theirs.aic))


def test_without_an_intercept():
    X, y = table_of("stackloss")
    summary = core.fit(X, y, model="linear", fit_intercept=False, standardize=True).summary()
    assert_agrees(summary.iloc[:-1], sm.OLS(y, X).fit())
    assert summary.loc["intercept"].isna().tolist() == [False, True, True, True, True]


def test_longley_has_the_standard_deviations_that_nist_certifies():
    certified = [84.9149257747669, 0.0334910077722432, 0.488399681651699, 0.214274163161675]
    certified += [0.226073200069370, 455.478499142212, 890420.383607373]
    errors = core.fit(*table_of("longley"), model="linear").summary()["standard_error"]
    np.testing.assert_allclose(errors, certified, rtol=1e-8)


def test_counts_that_vary_too_much_get_wider_intervals_and_others_do_not():
    X, y = table_of("randhie")
    run, peer = core.fit(X, y, model="poisson"), sm.GLM(y, with_ones(X), sm.families.Poisson())
    assert_agrees(run.summary(), peer.fit(scale="X2", tol=1e-13))
    plain = peer.fit(tol=1e-13)
    assert (run.summary().attrs["deviance"], run.summary().attrs["aic"]) == pytest.approx(
        (plain.deviance, plain.aic)
    )
    assert "intervals are widened" in repr(run)

    y = np.random.default_rng(0).poisson(plain.mu)
    summary = core.fit(X, y, model="poisson").summary()
    assert summary.attrs["overdispersion"] is None
    assert_agrees(summary, sm.GLM(y, with_ones(X), sm.families.Poisson()).fit(tol=1e-13))


def test_softmax_is_measured_against_its_first_class():
    X, y = table_of("anes96")
    summary, theirs = core.fit(X, y).summary(), sm.MNLogit(y, with_ones(X)).fit(disp=0, tol=1e-13)
    assert summary.index.get_level_values("class").unique().tolist() == [1, 2, 3, 4, 5, 6]
    for column, values in {
        "weight": theirs.params,
        "standard_error": theirs.bse,
        "p_value": theirs.pvalues,
    }.items():
        np.testing.assert_allclose(summary[column], values.to_numpy().T.ravel(), rtol=1e-6)
    assert summary.attrs["aic"] == pytest.approx(theirs.aic)


def test_each_model_of_one_against_the_rest_has_its_own():
    X, y = table_of("anes96")
    summary = core.fit(X, y, multiclass="ovr").summary()
    assert_agrees(summary.loc[3], sm.Logit(1.0 * (y == 3), with_ones(X)).fit(disp=0, tol=1e-13))


X = np.random.default_rng(1).normal(size=(60, 2))
Y = X[:, 0] + np.random.default_rng(2).logistic(size=60) > 0


@pytest.mark.parametrize(
    ("X", "y", "keywords", "reason"),
    [
        (X, Y, {"prior": "gaussian"}, "prior"),
        (X, Y, {"class_weight": "balanced"}, "Weighted"),
        (X, Y, {"sample_weight": np.arange(60)}, "Weighted"),
        (X, Y, {"optimizer": "adam"}, "exact fit"),
        (X, Y, {"model": "hinge"}, "likelihood"),
        (X, Y, {"model": "least_squares_classifier"}, "likelihood"),
        (X, X[:, 0] > 0, {}, "separation"),
        (np.column_stack([X, Y & (X[:, 1] > 1)]), Y, {}, "separation"),
        (np.column_stack([X, X.sum(axis=1)]), Y, {}, "collinear"),
        (np.column_stack([X, np.ones(60)]), Y, {}, "constant"),
        (X, X @ [1, 2] + 3, {"model": "linear"}, "perfect"),
        (X[:3], [1, 5, 2], {"model": "linear"}, "perfect"),
    ],
)
def test_they_are_withheld_with_the_reason(X, y, keywords, reason):
    run = core.fit(X, y, **keywords)
    summary = run.summary()
    assert summary.columns.tolist() == ["weight"]
    assert summary["weight"].tolist() == [*run.weights, run.intercept]
    assert reason in summary.attrs["withheld"]
    assert reason in repr(run)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("make", [core.fit, core.path, core.cross_validate])
def test_a_result_shows_names_and_status_and_users_text_stays_text(make, classes):
    named = pd.DataFrame(X, columns=["<script>alert(1)</script>", "loss"])
    result = make(named, np.array(["<b>", "&", "c"])[np.arange(60) % classes], prior="gaussian")
    page = result._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert page.count("<b>") == 1
    assert all(words in repr(result) for words in ("<script>alert(1)</script>", "intercept", "converged"))


def test_a_path_and_a_cross_validation_have_a_row_for_each_strength():
    path, folds = core.path(X, Y, count=7), core.cross_validate(X, Y, count=7)
    assert np.array_equal(path.to_frame(), np.column_stack([path.weights, path.intercept]))
    assert folds.to_frame()["loss"].idxmin() == folds.best
    assert path.to_frame().index.tolist() == path.strengths.tolist()
