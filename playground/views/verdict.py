"""What differs between compared runs, in sentences computed from them."""

import numpy as np

from core.studies.study import Study
from playground.language import _, listed, sentences
from playground.views.panels import Panel
from playground.wording import number, percent

Named = list[tuple[str, Study]]
_OVERFIT = 1.15  # a test loss this many times the best is worth the word


def verdict(vary: str, panels: list[Panel], studies: list[Study]) -> str:
    named = [(panel.title, study) for panel, study in zip(panels, studies, strict=True)]
    diverged = [title for title, study in named if study.run.status == "diverged"]
    finite = [(title, study) for title, study in named if title not in diverged]
    parts = [_("{panels} diverged.", panels=listed(diverged))] if diverged else []
    if len(finite) < 2:
        return sentences(*parts)
    if vary in ("method", "batch_size", "learning_rate"):
        return sentences(*parts, _race(finite) or _quality(finite))
    if vary in ("prior", "strength", "degree"):
        parts += [_overfitting(finite), *_shrinking(finite), _sparsity(finite)]
    if vary == "multiclass":
        counts = [
            _("{panel} trains {count}", panel=title, count=len(s.run.parts) or 1) for title, s in finite
        ]
        parts.append(_("Number of models: {counts}.", counts=listed(counts)))
    said_so_far = [part for part in parts if part]
    return sentences(*said_so_far, _quality(finite) if len(said_so_far) < 3 else "")


def _quality(named: Named) -> str:
    judged = [(title, study.test or study.train) for title, study in named]
    has_test = named[0][1].test is not None
    if named[0][1].sample.dataset.is_regression:
        measure = _("Test MAE") if has_test else _("Training MAE")
        ranked = sorted((float(e.mae[-1]), number(e.mae[-1]), title) for title, e in judged)
    else:
        measure = _("Test accuracy") if has_test else _("Training accuracy")
        ranked = sorted((-float(e.accuracy[-1]), percent(e.accuracy[-1]), title) for title, e in judged)
    best, worst = ranked[0][1], ranked[-1][1]
    if best == worst:
        return _("{measure} is {value} for all.", measure=measure, value=best)
    winners, losers = (
        listed([title for _key, value, title in ranked if value == end]) for end in (best, worst)
    )
    return _(
        "{measure} is best for {winners} ({best}) and worst for {losers} ({worst}).",
        measure=measure,
        winners=winners,
        best=best,
        losers=losers,
        worst=worst,
    )


def _overfitting(named: Named) -> str:
    title, closest = min(named, key=lambda pair: pair[1].train.loss[-1])
    losses = [study.test.loss[-1] for _title, study in named if study.test]
    if not closest.test or closest.experiment.model == "perceptron":
        return ""
    own, best = closest.test.loss[-1], min(losses)
    if own - best <= (_OVERFIT - 1) * abs(best) or own <= closest.train.loss[-1]:
        return ""
    if any(study.oscillates for _title, study in named):  # Where they happened to stop says little.
        return ""
    if closest.experiment.model == "linear":
        return _(
            "{panel} overfits: it has the lowest training MSE, but a test MSE of {own} against {best}.",
            panel=title,
            own=number(2 * own, 2),
            best=number(2 * best, 2),
        )
    return _(
        "{panel} overfits: it has the lowest training loss, but a test loss of {own} against {best}.",
        panel=title,
        own=number(own, 2),
        best=number(best, 2),
    )


def _shrinking(named: Named) -> list[str]:
    by_prior = {study.run.settings.prior: (title, study) for title, study in named}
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
            free=number(free.largest_weight, 2),
            shrunk=number(shrunk.largest_weight, 2),
        )
    ]


def _sparsity(named: Named) -> str:
    title, study = min(named, key=lambda pair: pair[1].nonzero[-1] / pair[1].weight_count)
    kept, count = int(study.nonzero[-1]), study.weight_count
    # Zeros are a prior's doing only if it has an L1 part, and tell panels apart only if they differ.
    if study.run.settings.prior not in ("laplace", "elastic_net") or kept == count:
        return ""
    if all(other.nonzero[-1] == kept for _title, other in named):
        return ""
    if kept == 0:
        return _("{panel} keeps no weight at all.", panel=title)
    return _("{panel} keeps only {kept} of {count} weights.", panel=title, kept=kept, count=count)


def _race(named: Named) -> str:
    """Who is first to stay 99% of the way from the start to the optimum."""
    arrivals: list[tuple[float, str]] = []
    for title, study in named:
        if not study.optimum:
            return ""
        if study.optimum is not study.run:
            gaps = study.run.history.objective - study.optimum.history.objective[-1]
            last_far = np.flatnonzero(gaps > 0.01 * gaps[0]).max(initial=-1)
            arrivals.append((float(np.append(study.run.history.epoch, np.inf)[last_far + 1]), title))
    exact = [
        _("{panel} needs no steps.", panel=title) for title, study in named if study.optimum is study.run
    ]
    arrived = sorted(pair for pair in arrivals if np.isfinite(pair[0]))
    late = [title for epoch, title in arrivals if not np.isfinite(epoch)]
    times = [_("{panel} from epoch {epoch}", panel=title, epoch=number(epoch, 2)) for epoch, title in arrived]
    return sentences(
        *exact,
        _("99% of the way to the optimum: {times}.", times=listed(times)) if times else "",
        _("Not yet that close to the optimum: {panels}.", panels=listed(late)) if late else "",
    )
