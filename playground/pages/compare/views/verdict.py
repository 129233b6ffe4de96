"""What differs between compared runs, in sentences computed from them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.experiment.fitted import FittedExperiment, NamedFits
from core.messages import N_
from core.priors import PRIORS
from core.results.comparison import is_worse, really_worse
from playground.pages.compare.views.panels import Panel
from playground.text.language import _, listed, sentences
from playground.text.wording import number, percent

_NOTICEABLE = 0.15  # A reader would take a test loss this much above the best for overfitting.


def verdict(vary: str, panels: list[Panel], fits: list[FittedExperiment]) -> str:
    named = [(panel.title, fitted) for panel, fitted in zip(panels, fits, strict=True)]
    diverged = [title for title, fitted in named if fitted.run.has_diverged]
    finite = [(title, fitted) for title, fitted in named if title not in diverged]
    phrases = [_("{panels} diverged.", panels=listed(diverged))] if diverged else []
    if len(finite) < 2:
        return sentences(*phrases)
    if vary in ("method", "batch_size", "learning_rate"):
        return sentences(*phrases, _race(finite) or _quality(finite))
    if vary in ("prior", "strength", "degree"):
        phrases += [_overfitting(finite), *_shrinking(finite), _sparsity(finite)]
    if vary == "multiclass":
        counts = [
            _("{panel} trains {count}", panel=title, count=len(s.run.parts) or 1) for title, s in finite
        ]
        phrases.append(_("Number of models: {counts}.", counts=listed(counts)))
    said_so_far = [part for part in phrases if part]
    return sentences(*said_so_far, _quality(finite) if len(said_so_far) < 3 else "")


def _quality(named: NamedFits) -> str:
    """Say which run predicts best, if the test rows can tell."""
    titles, fits = [title for title, _study in named], [fitted for _title, fitted in named]
    judged, has_test = [fitted.test or fitted.train for fitted in fits], fits[0].test is not None
    write: Callable[..., str]
    if fits[0].prepared.dataset.is_regression:
        measure, values = _("Test MAE") if has_test else _("Training MAE"), [e.mae[-1] for e in judged]
        write = partial(number, beside=judged[0].mae[0])
    else:
        measure = _("Test accuracy") if has_test else _("Training accuracy")
        values, write = [e.accuracy[-1] for e in judged], percent
    low, high = write(min(values)), write(max(values))
    worse = really_worse([fitted.test_errors for fitted in fits]) if has_test else []
    if low == high and not worse:
        return _("{measure} is {value} for all.", measure=measure, value=low)
    if not has_test:
        return _(
            "{measure} runs from {low} to {high}. Only test points could tell which predicts best.",
            measure=measure,
            low=low,
            high=high,
        )
    if not worse:
        return _(
            "{measure} runs from {low} to {high}: on {rows:,} test points, that is no real difference.",
            measure=measure,
            low=low,
            high=high,
            rows=len(fits[0].test_errors),
        )
    scored = [
        _("{name} ({detail})", name=title, detail=write(value, apart_from=values))
        for title, value in zip(titles, values, strict=True)
    ]
    leaders = [text for position, text in enumerate(scored) if position not in worse]
    losers = listed([scored[position] for position in worse])
    if len(leaders) == 1:
        sentence = N_("{measure} is best for {leaders}, and really worse for {losers}.")
    else:
        sentence = N_("{measure} shows no real difference among {leaders}, but is really worse for {losers}.")
    errors = np.array([fitted.test_errors.mean() for fitted in fits])
    looks_out_of_order = errors[worse].min() < np.delete(errors, worse).max()
    why = _("Fits are compared point by point, so a small, steady gap can count where a larger one does not.")
    return sentences(
        _(sentence, measure=measure, leaders=listed(leaders), losers=losers),
        why if looks_out_of_order else "",
    )


def _overfitting(named: NamedFits) -> str:
    """Say whether the closest fit to the training rows overfits, by doing really worse on the test rows."""
    title, closest = min(named, key=lambda pair: pair[1].train.loss[-1])
    tested = [(fitted.test.loss[-1], fitted) for _title, fitted in named if fitted.test]
    # Where a run that jumps about happened to stop says little.
    if not closest.test or closest.model.is_mistake_driven or any(map(_jumps_about, named)):
        return ""
    own, (least, best) = closest.test.loss[-1], min(tested, key=lambda pair: pair[0])
    if not own > closest.train.loss[-1]:
        return ""
    factor, loss = (2, _("MSE")) if closest.model.is_half_mse else (1, _("loss"))
    own, least = factor * own, factor * least
    values = {"panel": title, "loss": loss, "own": number(own, 2, [least]), "best": number(least, 2, [own])}
    if is_worse(closest.test_losses, best.test_losses):
        return _(
            "{panel} overfits: it has the lowest training {loss}, but a test {loss} of {own} against {best}.",
            **values,
        )
    if own - least > _NOTICEABLE * abs(least):
        return _(
            "{panel} has the lowest training {loss}, but a test {loss} of {own} against {best}; on "
            "{rows:,} test points that could be chance.",
            rows=len(closest.test_losses),
            **values,
        )
    return ""


def _jumps_about(pair: tuple[str, FittedExperiment]) -> bool:
    diagnosis = pair[1].diagnosis
    return diagnosis is None or diagnosis.cause in ("rate too large", "batch noise")


def _shrinking(named: NamedFits) -> list[str]:
    by_prior = {fitted.run.settings.prior: (title, fitted) for title, fitted in named}
    if not {"flat", "gaussian"} <= by_prior.keys():
        return []
    (title, shrunk), free = by_prior["gaussian"], by_prior["flat"][1]
    if shrunk.weight_count == 1 or shrunk.largest_weight > 0.9 * free.largest_weight:
        return []
    return [
        _(
            "{panel} keeps {kept} of {count} weights and shrinks them: the largest from {free} to {shrunk}.",
            panel=title,
            kept=int(shrunk.nonzero[-1]),
            count=shrunk.weight_count,
            free=number(free.largest_weight, 2, [shrunk.largest_weight]),
            shrunk=number(shrunk.largest_weight, 2, [free.largest_weight]),
        )
    ]


def _sparsity(named: NamedFits) -> str:
    title, fitted = min(named, key=lambda pair: pair[1].nonzero[-1] / pair[1].weight_count)
    kept, count = int(fitted.nonzero[-1]), fitted.weight_count
    # Zeros are a prior's doing only if it has an L1 part, and tell panels apart only if they differ.
    if not PRIORS[fitted.run.settings.prior].is_sparse or kept == count:
        return ""
    if all(other.nonzero[-1] == kept for _title, other in named):
        return ""
    if kept == 0:
        return _("{panel} keeps no weight at all.", panel=title)
    return _("{panel} keeps only {kept} of {count} weights.", panel=title, kept=kept, count=count)


def _race(named: NamedFits) -> str:
    """Say from which epoch each run stays 99% of the way from the start to the optimum."""
    if not all(fitted.optimum for _title, fitted in named):
        return ""
    exact = [
        _("{panel} needs no steps.", panel=title) for title, fitted in named if fitted.optimum is fitted.run
    ]
    arrivals = {
        title: fitted.stopwatch.arrival(0.01) for title, fitted in named if fitted.optimum is not fitted.run
    }
    epochs = {title: arrival.epochs for title, arrival in arrivals.items() if arrival}
    times = [
        _("{panel} from epoch {epoch}", panel=title, epoch=number(epochs[title], 2, epochs.values()))
        for title in sorted(epochs, key=epochs.__getitem__)
    ]
    late = [title for title in arrivals if title not in epochs]
    return sentences(
        *exact,
        _("99% of the way to the optimum: {times}.", times=listed(times)) if times else "",
        _("Not yet that close to the optimum: {panels}.", panels=listed(late)) if late else "",
    )
