"""For a piece of work: our call, the peers' calls, and the judge of their answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from sklearn import linear_model as sk

import core
from benchmarks.peers import LOSSES, Peer, objective, parameters_of, peers_for, scores
from benchmarks.shapes import MANY_CLASSES, Work

STRENGTHS, FOLDS = 20, 5
SQUARED = ("linear", "log_linear", "least_squares_classifier")


@dataclass(frozen=True)
class Case:
    ours: Callable[[], Any]
    peers: dict[str, Callable[[float], Any]]  # Each is a function of its tolerance.
    # What an answer achieves, of which less is better; None if all answers count alike.
    judge: Callable[[Any], np.ndarray] | None
    status: str = "converged"


def case_of(work: Work) -> Case:
    if work.kind == "descent":
        return _descent(work)
    X, y, ratio = work.X, work.y, work.l1_ratio
    loss = "squared" if work.model in SQUARED else "logistic" if work.model in ("ovr", "ovo") else work.model
    keywords: dict[str, Any] = {"multiclass" if work.model in MANY_CLASSES else "model": work.model}
    keywords |= {"prior": work.prior, **({"l1_ratio": ratio} if work.prior == "elastic_net" else {})}
    if work.kind == "fit":
        strengths, strength = np.array([work.strength]), work.strength or None
        call: Any = partial(core.fit, X, y, strength=strength, **keywords)
    else:
        # From a strength that leaves little of the model, to a hundredth or a ten-thousandth of it.
        strengths = (
            np.geomspace(1, 0.01, STRENGTHS) * work.strength * 3
            if ratio
            else np.geomspace(10, 1e-3, STRENGTHS)
        )
        call = partial(core.path, X, y, strengths=strengths, **keywords)
    peers = peers_for(loss, ratio, work.prior == "flat")

    def theirs(peer: Peer, X: np.ndarray, y: np.ndarray, tolerance: float) -> list[np.ndarray]:
        return [peer(*task, strengths, ratio, tolerance) for task in _tasks(work.model, X, y)]

    if work.kind == "cross-validation":
        validate = partial(core.cross_validate, X, y, FOLDS, strengths=strengths, **keywords)
        return _validation(
            work, loss, validate, {name: partial(theirs, peer) for name, peer in peers.items()}
        )

    def ours() -> list[np.ndarray]:
        result = call()
        found = np.concatenate([result.weights, np.asarray(result.intercept)[..., None]], axis=-1)
        found = found[None] if work.kind == "fit" else found
        return list(found.swapaxes(0, 1)) if work.model in ("ovr", "ovo") else [found]

    def judge(answers: list[np.ndarray]) -> np.ndarray:
        tasks = zip(_tasks(work.model, X, y), answers, strict=True)
        return np.mean(
            [
                [objective(loss, *task, s, ratio, w) for s, w in zip(strengths, path, strict=True)]
                for task, path in tasks
            ],
            axis=0,
        )

    status = (call() if work.kind == "fit" else call().as_run()).status
    return Case(ours, {name: partial(theirs, peer, X, y) for name, peer in peers.items()}, judge, status)


def _tasks(model: str, X: np.ndarray, y: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the rows and the target of each model that has to be fitted."""
    if model == "ovr":
        return [(X, (y == label).astype(int)) for label in np.unique(y)]
    if model == "ovo":
        pairs = [((y == first) | (y == second), second) for first, second in combinations(np.unique(y), 2)]
        return [(X[rows], (y[rows] == second).astype(int)) for rows, second in pairs]
    return [(X, np.log(y) if model == "log_linear" else y.astype(float) if model in SQUARED else y)]


def _validation(work: Work, loss: str, validate: Callable[[], Any], paths: dict[str, Any]) -> Case:
    """Run every peer's path on our folds. Nothing minimises held-out loss, so it is held to ours."""
    X, y, result = work.X, work.y, validate()

    def theirs(path: Any, tolerance: float) -> np.ndarray:
        losses = []
        for held in (result.fold_of_row == fold for fold in range(FOLDS)):
            tasks = zip(
                _tasks(work.model, X[held], y[held]), path(X[~held], y[~held], tolerance), strict=True
            )
            losses += [
                [LOSSES[loss](own, scores(rows, w)).mean() for w in found] for (rows, own), found in tasks
            ]
        return np.mean(losses, axis=0)

    # An objective within 1e-6 leaves the weights, and with them this loss, uncertain to about 1e-3.
    return Case(
        lambda: validate().loss,
        {name: partial(theirs, path) for name, path in paths.items()},
        lambda found: 1 + 1e-3 * np.abs(found / result.loss - 1),
    )


def _descent(work: Work) -> Case:
    """Take the same number of epochs on single rows, each library at its own default rate."""
    X, y, epochs = work.X, work.y, 200 if work.X.size <= 100_000 else 5
    keywords: dict[str, Any] = {
        "optimizer": "gd",
        "batch_size": 1,
        "prior": "gaussian",
        "strength": work.strength,
    }
    make = sk.SGDRegressor if work.model == "linear" else partial(sk.SGDClassifier, "log_loss")
    make = partial(make, alpha=work.strength)
    if work.model == "perceptron":  # Ours stops once it has settled, and the peer gets as many epochs.
        keywords, make = {"shuffle": False}, partial(sk.Perceptron, shuffle=False)
    ours = partial(core.fit, X, y, model=work.model, epochs=epochs, **keywords)
    make = partial(make, max_iter=int(np.ceil(ours().history.epoch[-1])), tol=None, random_state=0)
    return Case(
        lambda: ours().weights, {type(make()).__name__: lambda _: parameters_of(make().fit(X, y))}, None
    )
