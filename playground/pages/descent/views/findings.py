"""What is said of batch sizes, each claim held against a sweep."""

import math

import numpy as np

from core.experiment import Experiment
from core.experiment.prepared import PreparedData
from core.optimizers import OPTIMIZERS
from core.results.comparison import difference
from core.results.run import Run
from core.studies.descent.batch_sweep import NEARLY_THERE, BatchSweep
from core.studies.descent.gradient_noise import GOOD_ANGLE
from playground.pages.descent.figures.batch_sweep import duration, size_in_bytes, way_down
from playground.settings import SETTINGS
from playground.text.language import _, listed, sentences
from playground.text.wording import number, percent

TIMING_ERROR = 1.15  # Times within this factor of each other count as equal.


def verdict(sweep: BatchSweep, goal: float) -> str:
    """Say which size did best, and why."""
    best, sizes = sweep.best(goal), sweep.sizes.tolist()
    if sweep.diverged.all():
        return _("Every batch size diverged: the learning rate is too large.")
    if not np.nanmax(sweep.left[:, 0]):
        return _("Zero is already the optimum here, so no batch size has anything to do.")
    if best is None:
        return _(
            "No size got {share} of the way down in {epochs} epochs. Batch size {size:,} got furthest.",
            share=way_down(goal),
            epochs=sweep.settings.epochs,
            size=sizes[np.nanargmin(sweep.left[:, -1])],
        )
    epochs = sweep.epochs_to(goal)
    phrases = [
        _(
            "Batch size {size:,} did best here: {share} of the way down in {time} (epochs: {epochs}).",
            size=sizes[best],
            share=way_down(goal),
            time=duration(sweep.seconds_to(goal)[best]),
            epochs=number(epochs[best], 2),
        )
    ]
    times = sweep.seconds_to(goal)
    if level := [
        f"{size:,}"
        for size, time in zip(sizes, times, strict=True)
        if size != sizes[best] and time <= TIMING_ERROR * times[best]
    ]:
        phrases.append(_("Within the error of timing, these are as quick: {sizes}.", sizes=listed(level)))
    if best > 0 and sweep.seconds[0] > TIMING_ERROR * sweep.seconds[best]:
        factor = number(sweep.seconds[0] / sweep.seconds[best], 2)
        phrases.append(_("Single rows take {factor} times as long for each epoch.", factor=factor))
    elif best > 0 and not epochs[0] <= epochs[best]:
        phrases.append(_("Single rows are too noisy to get there as soon."))
    if best < len(sizes) - 1 and np.isnan(epochs[-1]):
        phrases.append(_("The full batch, with one update an epoch, ran out of epochs."))
    elif best < len(sizes) - 1 and epochs[-1] > epochs[best]:
        factor = number(epochs[-1] / epochs[best], 2)
        phrases.append(
            _("The full batch makes fewer updates, and needs {factor} times the epochs.", factor=factor)
        )
    if sweep.strays(goal)[best]:
        phrases.append(
            _("But size {size:,} does not stay there: its last steps are too large.", size=sizes[best])
        )
    return sentences(*phrases)


def findings(sweep: BatchSweep, prepared: PreparedData, score: str) -> list[tuple[str, str]]:
    memory = _(
        "By arithmetic: a batch grows from {least} to {most}, and the updates in an epoch fall from {many} "
        "to {few}. Our loop reads rows where they lie; a library that copies each batch needs that memory.",
        least=size_in_bytes(sweep.memory[0]),
        most=size_in_bytes(sweep.memory[-1]),
        many=number(sweep.updates[0]),
        few=number(sweep.updates[-1]),
    )
    return [
        (_("Does a larger batch make an epoch faster?"), _speed(sweep)),
        (_("Does the noise fall as theory says?"), _noise(sweep)),
        (_("Does the direction stop improving?"), _direction(sweep)),
        (_("Is the path smoother?"), _smoothness(sweep)),
        (_("Is the model more accurate?"), _accuracy(sweep, prepared, score)),
        (_("What does a larger batch cost?"), memory),
    ]


def _speed(sweep: BatchSweep) -> str:
    seconds = sweep.seconds
    why = _(
        "On one core a row costs the same in any batch: only updates are saved, and at n the shuffling. "
        "Hardware that takes a batch's rows at once has more to gain."
    )
    if seconds[0] <= TIMING_ERROR * seconds[-1]:
        return sentences(_("Not here: the full batch is no faster than single rows."), why)
    shuffled = seconds[:-1]
    level = sweep.sizes[np.argmax(shuffled <= TIMING_ERROR * shuffled.min())]
    found = _(
        "Yes: {slow} with single rows and {fast} with all. Most of the gain has come by size {size:,}.",
        slow=duration(seconds[0]),
        fast=duration(seconds[-1]),
        size=int(level if shuffled[0] - shuffled.min() > shuffled.min() - seconds[-1] else sweep.sizes[-1]),
    )
    return sentences(found, why)


def _noise(sweep: BatchSweep) -> str:
    noise = sweep.noise_at_start
    some = noise.predicted > 1e-12 * noise.predicted[0]
    if not some.any():
        return _("Every row has the same gradient here, so there is no noise.")
    return _(
        "Theory gives σ·√((n − B) / (B·(n − 1))) for B of n rows drawn without replacement: it falls as "
        "1/√B at first, and at n it is gone. At the start, the random batches drawn are within {error} of "
        "that at every size.",
        error=percent(math.ceil(100 * np.abs(noise.measured[some] / noise.predicted[some] - 1).max()) / 100),
    )


def _direction(sweep: BatchSweep) -> str:
    early, late, rows = (
        sweep.noise_at_start.enough,
        sweep.noise_near_optimum.enough,
        sweep.noise_at_start.sizes[-1],
    )
    if early == rows:
        return _(
            "Not here: even at the start, no smaller batch that was tried comes within {angle}° of the full "
            "gradient. The rows disagree too much for so few of them; try a larger generated set.",
            angle=GOOD_ANGLE,
        )
    found = _(
        "At the start, yes: size {size:,} is within {angle}° of the full gradient, and more rows can make "
        "a step only about {gain} steeper.",
        size=early,
        angle=GOOD_ANGLE,
        gain=percent(1 / math.cos(math.radians(GOOD_ANGLE)) - 1),
    )
    later = _(
        "Near the optimum the gradient is small beside its noise, and it takes {size:,} rows.", size=late
    )
    return sentences(found, later if late > early else "")


def _smoothness(sweep: BatchSweep) -> str:
    if (~sweep.diverged).sum() < 2:
        return _("Too many runs diverged to tell.")
    (small, large), (rough, smooth) = (v[~sweep.diverged][[0, -1]] for v in (sweep.sizes, sweep.oscillation))
    if rough == smooth == 0:
        return _("No difference shows: at both ends of the range, J never rises from one epoch to the next.")
    found = _(
        "As a share of the whole way down, J's rises from epoch to epoch add up to {rough} at size "
        "{small:,}, and to {smooth} at size {large:,}.",
        rough=number(rough, 2),
        smooth=number(smooth, 2),
        small=int(small),
        large=int(large),
    )
    if smooth < rough / 2:
        return sentences(_("Yes."), found)
    return sentences(
        _("Hardly.") if smooth < rough else _("Not here."),
        found,
        _("A large batch has less noise, but its steps can still overshoot."),
    )


def _accuracy(sweep: BatchSweep, prepared: PreparedData, score: str) -> str:
    kept = np.flatnonzero(np.isfinite(sweep.score))
    if len(kept) < 2:
        return _("Too few runs have a score to tell.")
    small, large = kept[[0, -1]]
    first, last = sweep.score[[small, large]]
    show = number if prepared.dataset.is_regression else percent
    found = _(
        "{score}: {first} at size {small:,}, and {last} at size {large:,}.",
        score=score,
        first=show(first, apart_from=[last]),
        last=show(last, apart_from=[first]),
        small=int(sweep.sizes[small]),
        large=int(sweep.sizes[large]),
    )
    if not len(prepared.test.y):
        return sentences(_("Only test points could tell."), found)
    if not difference(sweep.errors[small], sweep.errors[large]).is_real:
        why = _("That is no real difference. Every size aims at the same optimum, by a different route.")
        return sentences(_("Not here."), found, why)
    is_nearer = sweep.left[large, -1] < sweep.left[small, -1]
    if is_nearer != (last > first):
        why = _("The run that ends further from the optimum scores better: a lower J is not a higher score.")
    elif is_nearer:
        why = _("The small batch ends further from the optimum.")
    else:
        why = _("In the same epochs the large batch makes fewer updates, and ends further from the optimum.")
    return sentences(_("Yes.") if last > first else _("No, the opposite."), found, why)


def method_note(sweep: BatchSweep, experiment: Experiment, exact: Run) -> str:
    diverged = [number(size) for size in sweep.sizes[sweep.diverged].tolist()]
    return sentences(
        _(
            "{optimizer} on {rows:,} training rows ({data}), for {epochs} epochs from zero.",
            optimizer=_(OPTIMIZERS[sweep.settings.optimizer or "gd"].label),
            rows=len(exact.problem.y),
            data=SETTINGS["source"].show(experiment.source),
            epochs=sweep.settings.epochs,
        ),
        _("Every size runs at your learning rate.")
        if sweep.settings.learning_rate
        else _(
            "Each size has its own automatic rate, from {low} to {high}.",
            low=number(sweep.rates.min()),
            high=number(sweep.rates.max()),
        ),
        _("These sizes diverged: {sizes}.", sizes=listed(diverged)) if diverged else "",
        _(
            "Times are the best of a few in the compiled loop on this machine, without compilation. "
            "The time to get there is derived: epochs × time per epoch. "
            "A plain ring marks the best size. “Near the "
            "optimum” is {share} of the straight way to it.",
            share=percent(NEARLY_THERE),
        ),
        _("Noise and angle are those of the first two-class model.") if exact.parts else "",
    )
