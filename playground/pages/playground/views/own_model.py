"""The visitor's own model: a line and weights to take hold of, with what each move costs."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.experiment.recipe import Recipe
from core.messages import N_, InputError
from core.models import identity
from core.studies.logistic_distribution import Logistic
from core.studies.own_model import (
    as_start,
    first_guess,
    parameters_of,
    pulls_on,
    training_errors,
    with_parameters,
)
from core.studies.slicing import slice_of
from playground.figures.plane import MOST_SHOWN, board_of, caption, plane
from playground.figures.prediction import prediction, target
from playground.figures.weights import equation
from playground.figures.without_fit import PLANE_HEIGHT, or_points
from playground.pages.playground.figures.costs import cost_readouts, costs_plot, density_plot
from playground.pages.playground.figures.pulls import about_weight, pulls_plot
from playground.settings import run_name
from playground.stage.marks import Curve, Dots, Field, Line, Mark, Precise
from playground.stage.palette import ACCENT
from playground.stage.scene import Button, Column, Hand, Node, Plot, Row, Scene, Text, headline, shown
from playground.state.cache import ResultCache
from playground.state.options import DAMAGE, BoardOption, Options, one_of, within
from playground.state.runs import EARLIER, OWN_START, PAUSED, recipe_of, remembering
from playground.text.language import _, listed, sentences
from playground.text.wording import number

HOLDING = one_of("holding", (False, True))
GUESSING = one_of("guessing", (False, True))  # whether the fit is hidden
OWN_MODEL = BoardOption("own_model")
CHOSEN = within("own_weight", 0, 0, 10**6)
_WRONG = "#d62f2f"
MOST_PARAMETERS = 1400  # which the largest drawing has: 87 in each of 15 models


def stored_parameters(fitted: FittedExperiment, options: Options) -> np.ndarray | None:
    """Return the parameters that the visitor has set, if they suit this model."""
    with suppress(*DAMAGE):
        stored = np.array(OWN_MODEL.of(options, fitted.experiment.board), dtype=float)
        if stored.shape == parameters_of(fitted).shape and np.all(np.abs(stored) < 1e100):
            return stored
    return None


def best_of(fitted: FittedExperiment) -> FittedExperiment:
    """Return the optimum, or where there is none, the end of the run."""
    if fitted.optimum is None:
        return with_parameters(fitted, parameters_of(fitted, 0 if fitted.run.has_diverged else -1))
    return FittedExperiment(fitted.experiment, fitted.prepared, fitted.check, fitted.settings, fitted.optimum)


def own_of(fitted: FittedExperiment, options: Options) -> FittedExperiment:
    parameters = stored_parameters(fitted, options)
    if parameters is None:
        parameters = first_guess(fitted) if GUESSING.of(options) else parameters_of(best_of(fitted))
    return with_parameters(fitted, parameters)


def take_hold_button(fitted: FittedExperiment, options: Options) -> Button:
    """Return the button that leads here. It takes a paused run as it stands."""
    sets: dict[str, object] = {HOLDING.name: True}
    if paused := PAUSED.of(options):
        frame = int(np.abs(fitted.run.history.epoch - paused).argmin())
        sets |= OWN_MODEL.holding(_rounded(parameters_of(fitted, frame)), fitted.experiment.board)
        sets[PAUSED.name] = 0
    about, is_small = _("Take hold of the model, and move it yourself."), _is_small(fitted)
    if not is_small:
        about = _("A model can be moved by hand if it has at most {most:,} parameters.", most=MOST_PARAMETERS)
    return Button(_("Your model"), sets, about, "primary", False, is_small)


def _is_small(fitted: FittedExperiment) -> bool:
    return fitted.run.history.parameters[0].size <= MOST_PARAMETERS


def is_held(cache: ResultCache, experiment: Experiment, options: Options) -> bool:
    with suppress(InputError):
        return HOLDING.of(options) and _is_small(cache.followed(recipe_of(experiment, options)))
    return True


def _rounded(parameters: np.ndarray) -> list[list[float]]:
    """Return parameters with no more digits than matter, since they go into the link."""
    return [[float(f"{value:.10g}") for value in row] for row in parameters.tolist()]


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    recipe = recipe_of(experiment, options)
    fitted = cache.followed(recipe)
    prepared, own = fitted.prepared, own_of(fitted, options)
    best = cache.remember((fitted, "best"), lambda: best_of(fitted))
    rival = None if GUESSING.of(options) else best
    rival_name = _("Best fit") if fitted.optimum else _("Trained model")

    forces = pulls_on(own)
    chosen = min(CHOSEN.of(options), forces.data.size - 1)
    hand = _hand(own, chosen)
    goal = rival.run.history.parameters[-1] if rival else None
    distribution = Logistic.behind(own.run)
    beside: list[Node] = [
        cost_readouts(own),
        costs_plot(own, rival, rival_name, 0.2),
        pulls_plot(own, forces, goal, _reach(own, best), 0.32 if distribution else 0.57),
        Text(about_weight(own, forces, chosen)),
        *([density_plot(own, distribution, 0.24)] if distribution else []),
    ]
    main = _plane(own, hand, rival, rival_name)
    if stored_parameters(fitted, options) is None or GUESSING.of(options):
        main = replace(main, hint=_("Drag a handle") if main.has_handles else _("Drag a weight's bar"))
    note = Text(
        equation(prepared, own.run, N_("In the data's own units, your score is z = {score}.")), "caption"
    )
    body = Column([Row([main, Column(beside)]), note, caption(experiment, prepared)])

    lead = sentences(_standing(_("Your model"), own), _standing(rival_name, rival) if rival else "")
    words = headline(lead, note="" if rival else _("The fit is hidden. Make your guess, and then reveal it."))
    runs = [shown(run_name(fitted), fitted)] if rival else []
    actions = _actions(recipe, own, best, rival is not None)
    return Scene(body, lead, None, board_of(experiment, prepared), words, actions, hand, runs=runs)


def _hand(own: FittedExperiment, chosen: int) -> Hand:
    parameters, grid, scaling = parameters_of(own), slice_of(own.prepared), own.run.scaling
    each = np.eye(parameters.shape[1])
    coefficients = grid.coefficients(parameters[:, :-1], parameters[:, -1] - own.model.cut)
    basis = grid.coefficients(each[:, :-1], each[:, -1])
    return Hand(
        own.experiment.board,
        Precise(parameters),
        Precise(scaling.mean),
        Precise(scaling.scale),
        Precise(basis),
        own.model.cut,
        Precise(coefficients[None]),
        chosen,
    )


def _plane(own: FittedExperiment, hand: Hand, rival: FittedExperiment | None, rival_name: str) -> Plot:
    prepared, dataset = own.prepared, own.prepared.dataset
    marks: list[Mark] = []
    for mark in prediction(prepared, own.run, None, ACCENT):
        if isinstance(mark, Curve) and own.model.loss.is_quadratic and own.model.target is identity:
            mark = replace(mark, errors="squares")
            marks.append(Line(np.empty(0), np.empty(0), ACCENT, 0, label=_("squared error")))
        elif isinstance(mark, Curve):
            mark = replace(mark, errors="strokes")
        marks.append(replace(mark, weights=hand.coefficients) if isinstance(mark, Curve | Field) else mark)
    marks += target(prepared, rival.run if rival else None, rival_name)
    rings = []
    if not dataset.is_regression:
        wrong = dataset.plane[~dataset.is_test][training_errors(own) > 0][:MOST_SHOWN]
        rings = [Dots(wrong[:, 0], wrong[:, 1], _WRONG, size=8, hollow=True, label=_("mistake"))]
    is_straight = prepared.features.degree == 1 and dataset.is_drawable and not own.run.strategy
    has_line = len(dataset.axes) == 2 or any(isinstance(mark, Curve) for mark in marks)
    has_handles = is_straight and has_line and own.settings.fit_intercept
    return plane(prepared, marks, rings, _("Your model"), height=PLANE_HEIGHT, has_handles=has_handles)


def _reach(own: FittedExperiment, best: FittedExperiment) -> float:
    """Return how far the bars' axis goes. It leaves room for arrows, and grows for a bar beyond it."""
    ours, theirs = (float(np.abs(one.run.history.parameters[-1]).max()) for one in (own, best))
    reach = 2.0 ** math.ceil(math.log2(1.3 * theirs or 1))
    return reach * 2.0 ** max(math.ceil(math.log2(ours / (1.101 * reach) or 1)), 0)


def _standing(name: str, fitted: FittedExperiment) -> str:
    figures = []
    if fitted.model.has_optimum:
        figures.append(_("loss {loss}", loss=number(fitted.train.loss[-1])))
    if fitted.run.settings.strength:
        figures.append(f"J = {number(fitted.run.history.objective[-1])}")
    if not fitted.prepared.dataset.is_regression:
        figures.append(_("{wrong:,} mistakes", wrong=int(training_errors(fitted).sum())))
    return _("{model}: {figures}.", model=name, figures=listed(figures))


def _actions(
    recipe: Recipe, own: FittedExperiment, best: FittedExperiment, is_revealed: bool
) -> list[Button]:
    board, parameters = recipe.experiment.board, _rounded(parameters_of(own))
    stepping = {"optimizer": "gd"} if recipe.experiment.settings.optimizer == "exact" else {}
    training = {
        **OWN_START.holding(as_start(own, np.array(parameters)), board),
        **stepping,
        **remembering(recipe),
        **dict.fromkeys((HOLDING.name, GUESSING.name, OWN_MODEL.name, EARLIER.name)),
    }
    if is_revealed:
        about = _("Hide the fit, and start from a level line.")
        guess = Button(_("Guess first"), {GUESSING.name: True, OWN_MODEL.name: None}, about)
    else:
        guess = Button(_("Reveal the fit"), {GUESSING.name: None, **OWN_MODEL.holding(parameters, board)})
    fit = OWN_MODEL.holding(_rounded(parameters_of(best)), board)
    return [
        guess,
        Button(_("Copy the fit"), fit, _("Put your model where the fit is."), is_enabled=is_revealed),
        Button(_("Train from here"), training, _("Start the optimizer at your model."), "primary"),
        Button(_("Your model"), {HOLDING.name: None}, _("Go back to the run."), "primary", True),
    ]
