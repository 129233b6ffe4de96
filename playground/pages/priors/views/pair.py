"""The two weights that the posterior and the geometry show, and the model that has only those."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.experiment.prepared import PreparedData, prepare_plain
from core.fitting.paths import Path, path, path_settings
from core.messages import InputError
from core.preparation.problem import prepare
from core.studies.priors.two_weights import LossSurface, surface_of, telling_pair
from core.support.progress import Progress
from playground.figures.parts import REST, part_name
from playground.pages.priors.figures.linear import score_lines
from playground.pages.priors.views.sweep import BOTH, Sweep
from playground.stage.marks import Mark
from playground.stage.scene import Axis
from playground.state.options import Options, pair_option, within
from playground.state.patience import check
from playground.text.language import _, said, sentences
from playground.text.wording import number

WEIGHTS = pair_option("priors_weights")  # otherwise chosen from the data
CLASS = within("priors_class", 0, 0, 999)  # the one that faces the rest, among three or more


def is_on_plane(sweep: Sweep) -> bool:
    """Return whether the data set is shown as a slice on two columns.

    In a slice, only the two columns on the plane can draw a boundary on it, so they are the pair.
    """
    return sweep.prepared.dataset.is_slice and len(sweep.prepared.dataset.axes) == 2


def sides_of(sweep: Sweep, options: Options) -> list[int]:
    """Return the negative class, or REST, and the positive one. Empty for regression."""
    classes = sweep.prepared.classes.tolist()
    if len(classes) <= 2:
        return list(classes)
    return [REST, CLASS.of(options) if CLASS.of(options) in classes else classes[0]]


def _targets(sweep: Sweep, sides: list[int]) -> np.ndarray:
    y = sweep.train.y
    return y == sides[-1] if sides else y


def _keywords(sweep: Sweep, prior: str) -> dict[str, Any]:
    return sweep.keywords(prior) | {"multiclass": None}


def columns_of(sweep: Sweep, options: Options) -> tuple[int, int]:
    count, chosen = len(sweep.prepared.features.names), WEIGHTS.of(options)
    if count < 2:
        raise InputError(
            "This view needs two weights, and there is one. Raise the degree, or add a noise feature."
        )
    if is_on_plane(sweep):
        return sweep.prepared.dataset.axes[0], sweep.prepared.dataset.axes[1]
    if len(set(chosen) & set(range(count))) == 2:
        return chosen[0], chosen[1]
    undrawn = sweep.undrawn
    sides = sides_of(undrawn, options)

    def choose() -> tuple[int, int]:
        try:
            settings = path_settings(**_keywords(undrawn, "laplace"))
            problem = prepare(undrawn.prepared.train.X, _targets(undrawn, sides), settings)
        except InputError:
            return 0, 1
        return telling_pair(problem.objective())

    return (0, 1) if count == 2 else undrawn.remember(("pair", *sides), choose)


@dataclass(frozen=True, eq=False)
class Pair:
    sweep: Sweep
    columns: tuple[int, int]
    sides: list[int]
    surface: LossSurface
    paths: dict[str, Path]

    @property
    def names(self) -> list[str]:
        return [said(self.sweep.prepared.features.names[column]) for column in self.columns]

    @property
    def rows(self) -> PreparedData:
        """What the two-weight model is fitted to: two features, and at most two classes."""
        prepared = self.sweep.prepared
        dataset = prepared.dataset
        if REST in self.sides:
            sides = _("the rest"), dataset.class_names[self.sides[-1]]
            dataset = replace(dataset, y=(dataset.y == self.sides[-1]).astype(int), class_names=sides)
        names = tuple(prepared.features.names[column] for column in self.columns)
        return prepare_plain(
            replace(dataset, X=prepared.all_features[:, list(self.columns)], names=names, axes=(0, 1))
        )

    def modes(self, prior: str) -> np.ndarray:
        """Return the penalised fit at each tick, in the space where it is penalised."""
        return self.paths[prior].scaled_weights[self.sweep.dial.path_order]

    def axes(self, across: np.ndarray, up: np.ndarray) -> tuple[Axis, Axis]:
        first, second = (_("weight of {feature}", feature=name) for name in self.names)
        return Axis(first, across[0], across[-1]), Axis(second, up[0], up[-1])

    def lines(self, weights: np.ndarray, intercepts: np.ndarray, **style: Any) -> Mark:
        """Draw models on the data plane, from weights (ticks, lines, 2) and their intercepts."""
        problem, prepared = self.paths["laplace"].as_run().problem, self.sweep.prepared
        own, intercepts = problem.scaling.to_units(np.concatenate([weights, intercepts[..., None]], axis=-1))
        every = np.zeros((*own.shape[:-1], len(prepared.features.names)))
        every[..., list(self.columns)] = own
        return score_lines(prepared, problem.model, every, intercepts, **style)

    def fit_line(self, prior: str, **style: Any) -> Mark:
        intercepts = self.paths[prior].as_run().history.scaled_intercept[self.sweep.dial.path_order]
        return self.lines(self.modes(prior)[:, None], intercepts[:, None], **style)

    @property
    def warning(self) -> str:
        if self.surface.status == "collinear":
            return _(
                "The points do not decide these two weights: one feature is constant, or can be made from "
                "the other. The likelihood is a ridge, with no single maximum."
            )
        if self.surface.status == "separable":
            return _(
                "These two features separate some or all of the points, so the likelihood rises for ever "
                "and has no maximum. Only the prior holds the weights."
            )
        return ""

    @property
    def treatment(self) -> str:
        """What becomes of everything that is not on the axes."""
        prepared, experiment = self.sweep.prepared, self.sweep.experiment
        first, second = self.names
        phrases = []
        if len(prepared.features.names) > 2:
            phrases.append(
                _(
                    "This model has only {first} and {second}; every other weight is held at zero.",
                    first=first,
                    second=second,
                )
            )
        if REST in self.sides:
            phrases.append(_("The classes are {part}.", part=part_name(prepared, self.sides)))
        if experiment.fit_intercept:
            phrases.append(
                _("The intercept has a flat prior, and takes its best value for each pair of weights.")
            )
        else:
            phrases.append(_("There is no intercept."))
        if experiment.standardize:
            phrases.append(_("The weights are those of the standardised features."))
        return sentences(*phrases)


def pair_of(sweep: Sweep, options: Options) -> Pair:
    columns, sides, dial = columns_of(sweep, options), sides_of(sweep, options), sweep.dial
    X, y = sweep.train.X[:, list(columns)], _targets(sweep, sides)

    def surface() -> LossSurface:
        objective = prepare(X, y, path_settings(**_keywords(sweep, "laplace"))).objective()
        # A sample stands for all rows, so each of its own counts for more.
        noise_variance = dial.evidence.noise_variance * (len(y) / dial.evidence.rows)
        return surface_of(objective, noise_variance, Progress(check))

    def paths() -> dict[str, Path]:
        return {p: path(X, y, strengths=dial.strengths(p), check=check, **_keywords(sweep, p)) for p in BOTH}

    key = (*columns, *sides)
    return Pair(
        sweep,
        columns,
        sides,
        sweep.remember(("surface", key), surface),
        sweep.remember(("pair paths", key, dial.hold, *dial.values), paths),
    )


def with_corner(sweep: Sweep, options: Options) -> Pair:
    """Return the pair of weights, with a tick of the dial at a corner.

    If the fit passes a corner of the diamond between two ticks of the dial, a tick is added there.
    """
    pair, dial = pair_of(sweep, options), sweep.dial
    kept = np.count_nonzero(pair.modes("laplace"), axis=1)
    if sweep.sample or 1 in kept or len(set(kept)) < 2:
        return pair
    tick = int(np.flatnonzero(np.diff(kept))[0])
    weaker, stronger = dial.values[tick], dial.values[tick + 1]
    between = np.unique([float(f"{value:.4g}") for value in np.geomspace(weaker, stronger, 300)])
    fine = replace(dial, values=between)

    def corner() -> float | None:
        X, y = pair.rows.train
        fitted = path(X, y, strengths=fine.strengths("laplace"), check=check, **_keywords(sweep, "laplace"))
        corners = between[np.count_nonzero(fitted.scaled_weights[fine.path_order], axis=1) == 1]
        return float(corners[len(corners) // 2]) if len(corners) else None

    value = sweep.remember(("corner", *pair.columns, *pair.sides, dial.hold, *between[[0, -1]]), corner)
    return pair_of(replace(sweep, extra_tick=value), options) if value else pair


def written(weights: np.ndarray) -> list[str]:
    """Write each tick's pair of weights. Only an exact zero is written 0."""
    return [f"({number(first)}, {number(second)})" for first, second in weights.tolist()]
