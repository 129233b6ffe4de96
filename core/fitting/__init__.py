"""`fit`: data and settings in, a run out."""

from collections.abc import Mapping
from typing import Any, cast

from core.preparation.problem import Objectives, prepare
from core.preparation.row_weights import ClassWeight
from core.results.assembly import assemble, joined
from core.results.run import Run
from core.settings import Before, Settings, one_of, phases_of, refuse_keywords, resolve, whole_number
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.trace import RECORDINGS
from core.solvers.training import ends_by, interrupt, train
from core.support.progress import Check, Progress


def fit(
    X: Any,
    y: Any,
    *,
    model: str = "logistic",
    multiclass: str | None = None,
    prior: str = "flat",
    strength: float | None = None,
    l1_ratio: float | None = None,
    optimizer: str | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    schedule: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    shuffle: bool = True,
    fit_intercept: bool = True,
    start: tuple[Any, Any] | None = None,
    standardize: bool = False,
    before: Mapping[int, Mapping[str, Any]] | None = None,
    sample_weight: Any = None,
    class_weight: ClassWeight = None,
    frames: int = 200,
    record: str = "spread",
    check: Check | None = None,
    **refused: Any,
) -> Run:
    """Fit a linear model, and record how it got there.

    The fit minimises J = mean loss + strength · R(w), where each row's loss depends on its score w·x + b.

    Parameters
    ----------
    X
        The features, with a row for each example: a list, an array or a DataFrame of numbers.
    y
        The label or the number to predict for each row.
    model
        For classes, "logistic", "probit", "perceptron", "hinge" or "least_squares_classifier".
        For numbers, "linear", "absolute", "log_linear" or "poisson".
    multiclass
        How three or more classes are told apart: "softmax" (the default for logistic regression),
        "ovr" (one-vs-rest, the default for the others) or "ovo" (one-vs-one).
    prior
        The penalty R: "flat" (none), "laplace" (L1), "gaussian" (L2) or "elastic_net" (both).
    strength
        How much the penalty counts against the mean loss. The default is 0.01.
    l1_ratio
        The share of the elastic net's penalty that is L1. The default is 0.5.
    optimizer
        "exact" (the default) goes straight to the optimum. "gd", "momentum", "nesterov", "adagrad",
        "rmsprop", "adam" and "newton" take steps. The perceptron's default is its own rule.
    batch_size
        The number of rows behind each update. The default is all of them.
    learning_rate
        The size of a step. By default it is chosen from the data, so that the run converges.
    schedule
        How the rate changes: "constant", "cosine" or "inverse_sqrt". A given rate is constant by default.
    epochs
        The number of passes over the rows. The default is 200.
    seed
        The seed for the order of the rows.
    shuffle
        Whether each epoch takes the rows in a new order.
    fit_intercept
        Whether to fit the constant b, which is never penalised.
    start
        The pair (weights, intercept) to start from, in the units of X. The default is zero.
    standardize
        Whether to fit and penalise on columns of mean 0 and spread 1. Weights are reported in X's units.
    before
        Changes of course: for an epoch, the settings that were different until then. With
        `prior="laplace", before={50: {"prior": "flat"}}`, L1 is switched on at epoch 50.
    sample_weight
        How much each row counts in the mean loss, 0 or more. A weight of 2 is like giving the row twice.
    class_weight
        A further factor for each class: a dict by label, or "balanced" to make all classes count alike.
    frames
        The most frames that the history keeps, for each phase of the run.
    record
        Which updates become frames: "spread" (dense early on), "even", or "updates" (the first ones).
    check
        A function that long work calls with the fraction done. It may raise to abandon the work.

    Returns
    -------
    Run
        The weights and the status, the history that led to them, and the means to predict.

    Raises
    ------
    InputError
        For data that cannot be fitted, a setting that would have no effect, or any other keyword.
    """
    refuse_keywords(refused, fit)
    settings = Settings(
        model=model,
        multiclass=multiclass,
        prior=prior,
        strength=strength,
        l1_ratio=l1_ratio,
        optimizer=optimizer,
        batch_size=batch_size,
        learning_rate=learning_rate,
        schedule=schedule,
        epochs=epochs,
        seed=seed,
        shuffle=shuffle,
        fit_intercept=fit_intercept,
        start=start,
        standardize=standardize,
        before=cast(Before, before),
    )
    return fit_with(X, y, settings, frames, record, check, sample_weight, class_weight)


def fit_with(
    X: Any,
    y: Any,
    settings: Settings,
    frames: int = 200,
    record: str = "spread",
    check: Check | None = None,
    sample_weight: Any = None,
    class_weight: ClassWeight = None,
) -> Run:
    """Do what `fit` does, with its settings as one value."""
    frames, record = whole_number("frames", frames, least=2), one_of("record", record, RECORDINGS)
    settings = resolve(settings)
    phases, problem = phases_of(settings), prepare(X, y, settings, sample_weight, class_weight)
    models, start = problem.parts(), problem.start_of(settings.start)
    starts = list(map(Checkpoint, start if problem.has_parts else [start]))

    runs = []
    for index, (end, asked) in enumerate(phases):
        progress = Progress(check).share(index, len(phases))
        penalty = asked.penalty
        objectives = Objectives(models, penalty)
        # Each phase first runs to the last epoch, so that a later change cannot alter its automatic rate.
        ran, traces = train(objectives, starts, asked, frames, record, progress)
        own_starts, is_last = starts, index == len(phases) - 1 or ends_by(traces, end - starts[0].epoch)
        if not is_last:
            jobs = zip(objectives, starts, traces, strict=True)
            cuts = [
                interrupt(objective, ran, start, whole, end, progress) for objective, start, whole in jobs
            ]
            traces, starts = [trace for trace, _ in cuts], [checkpoint for _, checkpoint in cuts]
        runs.append(assemble(problem, models, traces, ran, penalty, frames, record, check, own_starts))
        if is_last:
            break
    return joined(runs) if len(runs) > 1 else runs[0]
