"""Why not squared error: what one wrong row costs under each loss, and a descent on each."""

import numpy as np

from core.experiment import Experiment
from core.messages import N_, InputError
from core.studies.lessons.squared_sigmoid import LOSSES, UPDATES, Escape, escapes
from playground.figures.plane import board_of, plane
from playground.figures.prediction import inverse_link_table, scores_field
from playground.figures.without_fit import or_points
from playground.stage.marks import Dots, Line, Mark
from playground.stage.palette import SERIES
from playground.stage.scene import Axis, Clock, Column, Plot, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options, one_of
from playground.text.language import _, said
from playground.text.wording import percent

STARTS = [0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 10.0]
WRONGNESS = one_of("wrongness", STARTS)
LOOKS = {"log": (N_("Log loss"), SERIES[0]), "squared": (N_("Squared error"), SERIES[1])}
HEIGHT = 0.5


def escapes_of(cache: ResultCache, experiment: Experiment, options: Options) -> dict[str, Escape]:
    run = cache.fitted(experiment).run
    if run.strategy or not run.objective:
        raise InputError("This picture needs exactly two classes.")
    return escapes(run.objective, run.history.parameters[-1], WRONGNESS.of(options))


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    fitted, paths = cache.fitted(experiment), escapes_of(cache, experiment, options)
    prepared, pens = fitted.prepared, fitted.prepared.classes.tolist()
    looks = {"pens": pens, "names": [said(prepared.dataset.class_names[pen]) for pen in pens]}
    z, start, updates = np.linspace(-11, 5, 161), np.array([-WRONGNESS.of(options)]), np.arange(UPDATES + 1)
    costs: list[Mark] = []
    progress: list[Mark] = []
    planes = []
    for name, (label, colour) in LOOKS.items():
        cost, path = LOSSES[name].value, paths[name]
        costs += [Line(z, cost(1.0, z), colour, reads_as=_(label)), Dots(start, cost(1.0, start), colour)]
        progress.append(Line(updates, 100 * path.accuracy, colour, trail=True, reads_as=_(label)))
        weights, intercept = fitted.run.scaling.to_units(path.parameters)
        field = scores_field(
            prepared, weights, intercept, rule="sign", inverse=inverse_link_table("logistic", None), **looks
        )
        planes.append(plane(prepared, [field], title=_(label), colour=colour, height=HEIGHT))
    curves = [
        Plot(_("Loss of one row with y = 1"), Axis(_("score z"), -11, 5), Axis("", -0.1, 3), costs, HEIGHT),
        Plot(_("Training accuracy"), Axis(_("updates"), 0, UPDATES), Axis("%", -4, 104), progress, HEIGHT),
    ]
    lead = _(
        "After {count} updates the log loss has {log} of the points right, and squared error {squared}.",
        count=UPDATES,
        **{name: percent(path.accuracy[-1]) for name, path in paths.items()},
    )
    body = Column([Row(planes, narrowest=160), Row(curves, narrowest=160), Text(lead, "lead")])
    return Scene(body, lead, update_clock(UPDATES), board_of(experiment, prepared))


def update_clock(count: int) -> Clock:
    labels = [_("Update {update}", update=update) for update in range(count + 1)]
    return Clock("updates", _("Training time"), labels)
