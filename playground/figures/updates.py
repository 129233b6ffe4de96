"""One update at a time: the rows that it looked at, and its numbers."""

from collections.abc import Sequence

import numpy as np

from core.experiment.prepared import PreparedData
from core.messages import Message
from core.priors import PRIORS
from core.results.run import Run
from playground.figures.timeline import leading
from playground.figures.weights import score_names
from playground.stage.marks import Dots
from playground.stage.scene import Table
from playground.text.language import _, said
from playground.text.wording import number

MOST_LIT = 256
MOST_LISTED = 6
SEVERAL_MODELS = Message(
    "One-vs-rest and one-vs-one train several models, each with batches of its own. "
    "Single updates can be followed with two classes, or under softmax."
)


def batch_rings(prepared: PreparedData, run: Run, at: np.ndarray, colour: str = "ink") -> list[Dots]:
    """Draw rings round the rows of the update that led to each frame. A whole large data set gets none."""
    assert run.updates
    batches = [run.updates.rows(frame) for frame in range(1, len(at))]
    widest = max(map(len, batches), default=0)
    if not 0 < widest <= MOST_LIT:
        return []
    places = prepared.dataset.plane[~prepared.dataset.is_test]
    lit = np.full((len(at), widest, 2), np.nan)
    for frame, rows in enumerate(batches, start=1):
        lit[frame, : len(rows)] = places[rows]
    label = _("the mistake") if run.settings.is_mistake_driven else _("this batch")
    size = 9 if widest == 1 else 7
    return [
        Dots(lit[..., 0], lit[..., 1], colour, size=size, hollow=True, label=label, at=leading(at), snap=True)
    ]


def parameter_names(prepared: PreparedData, run: Run) -> list[str]:
    names = [*map(said, prepared.features.names), *(["b"] if run.settings.fit_intercept else [])]
    if run.strategy is None:
        return names
    return [f"{score} · {name}" for score in score_names(prepared, run) for name in names]


def update_table(prepared: PreparedData, run: Run, at: np.ndarray, wanted: Sequence[int] = ()) -> Table:
    """Tabulate the update that led to each frame: after = before − step size × direction + L1 step.

    Of many parameters it lists the `wanted` ones, the last, one that ends smallest, and the largest.
    """
    updates = run.updates
    assert updates
    columns = {_("before"): updates.before}
    if run.settings.optimizer != "gd":
        columns[_("gradient")] = updates.gradient
    columns[_("− step size")] = updates.step_size
    columns[_("× gradient") if run.settings.optimizer == "gd" else _("× direction")] = updates.direction
    if PRIORS[run.settings.prior].is_sparse:
        columns[_("+ L1 step")] = updates.l1_step
    columns[_("= after")] = updates.after
    flat = [np.reshape(values, (len(at), -1)) for values in columns.values()]

    names = parameter_names(prepared, run)
    listed = np.arange(len(names))
    title = _("This update, weight by weight")
    if len(names) > MOST_LISTED:
        by_size = np.argsort(-np.abs(flat[-1][-1, :-1]), kind="stable")
        listed = np.sort(list(dict.fromkeys([*wanted, len(names) - 1, by_size[-1], *by_size]))[:MOST_LISTED])
        title = _("This update, for {listed} of {count} parameters", listed=MOST_LISTED, count=len(names))
    rows = [
        [names[i], *(["–", *(number(value, 4) for value in values[1:, i].tolist())] for values in flat)]
        for i in listed
    ]
    return Table(["", *columns], rows, title, at=leading(at))
