"""Weights as bars: one lane for each of a model's scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.experiment.prepared import PreparedData
from core.messages import N_
from core.results.run import Run
from playground.stage.marks import Bars
from playground.stage.palette import CLASS_COLOURS
from playground.stage.scene import Axis, Column, Node, Plot, Row, Text, leaves
from playground.text.language import _, said
from playground.text.wording import MOST_DIGITS, number

MOST_TERMS = 6
MOST_BARS = 100  # More could not be told apart.
_ENDS_AS = N_("In the data's own units, the score ends as z = {score}.")


def reach_of(runs: Sequence[Run]) -> float:
    """Return the largest weight that the axis has to hold. It lets a diverging run leave."""
    settled = [run.history.scaled_weights for run in runs if not run.has_diverged]
    shown = settled or [run.history.scaled_weights[:4] for run in runs]
    return max(float(np.abs(weights).max()) for weights in shown) or 1.0


def score_names(prepared: PreparedData, run: Run) -> list[str]:
    names = [said(prepared.dataset.class_names[int(pen)]) for pen in run.classes]
    return (
        [f"{names[first]}–{names[second]}" for first, second in run.pairs] if run.strategy == "ovo" else names
    )


def weights_plot(
    prepared: PreparedData,
    run: Run,
    at: np.ndarray | None,
    colour: str,
    reach: float,
    goal: np.ndarray | None = None,
    is_rooted: bool = False,
    height: float = 0.5,
    has_intercept: bool = False,
) -> Plot:
    """Draw the weights as bars.

    `is_rooted` stretches the axis near zero, for weights of very different sizes on a shared axis.
    With `has_intercept`, the intercept gets a bar too.
    """
    names = [said(name) for name in prepared.features.names]
    weights = run.history.scaled_weights
    if has_intercept and run.settings.fit_intercept:
        names, weights = [*names, "b"], run.history.parameters
    if run.strategy is None:
        bars = [Bars(weights, names, colour, goal, at=at)]
        up = Axis(
            _("√ scale") if is_rooted else "", -1.1 * reach, 1.1 * reach, "root" if is_rooted else "linear"
        )
    else:
        lanes = score_names(prepared, run)
        pens = [run.classes[second] for _first, second in run.pairs] if run.strategy == "ovo" else run.classes
        bars = [
            Bars(
                weights[:, lane],
                [f"{label} · {name}" for name in names],
                CLASS_COLOURS[int(pen) % len(CLASS_COLOURS)],
                None if goal is None else goal[lane],
                base=-1 - lane,
                scale=0.49 / reach,
                at=at,
            )
            for lane, (label, pen) in enumerate(zip(lanes, pens, strict=True))
        ]
        up = Axis("", -0.5 - len(lanes), -0.5, ticks=[(-1 - lane, label) for lane, label in enumerate(lanes)])
    across = Axis("", -0.7, len(names) - 0.3, ticks=list(enumerate(names)))
    title = _("Standardised weights") if run.settings.standardize else _("Weights")
    return Plot(title, across, up, bars, height, aside=zero_count(run, at), name="weights")


def equation(prepared: PreparedData, run: Run, sentence: str = _ENDS_AS) -> str:
    """Return the finished score in the data's own units, if it is short enough to read."""
    kept = np.flatnonzero(run.weights)
    if run.strategy or run.has_diverged or len(kept) > MOST_TERMS:
        return ""
    # A term that is only rounding error beside the others is left out.
    sizes = np.append(np.abs(run.weights) * np.abs(prepared.train.X).max(axis=0), abs(run.intercept))
    matters = sizes > 10.0**-MOST_DIGITS * sizes.max()
    terms = [f"{number(run.weights[j])} {said(prepared.features.names[j])}" for j in kept if matters[j]]
    if matters[-1] or not terms:
        terms.append(number(run.intercept))
    score = "".join(f" − {term[1:]}" if term[0] == "−" else f" + {term}" for term in terms[1:])
    return _(sentence, score=terms[0] + score)


def zero_count(run: Run, at: np.ndarray | None) -> Text:
    weights = run.history.scaled_weights.reshape(len(run.history.scaled_weights), -1)
    zeros = (weights == 0).sum(axis=1).tolist()
    words = {
        count: _("○ {zeros} of {count} exactly zero", zeros=count, count=weights.shape[1])
        for count in set(zeros)
    }
    return Text([words[count] for count in zeros], at=at)


def with_largest_bars(layout: Node, most: int, features: int) -> Node:
    """Keep the bars of the `most` features that end with the largest weights in any panel, in their order."""
    plots = [leaf for leaf in leaves(layout) if isinstance(leaf, Plot) and leaf.name == "weights"]
    sizes = [np.abs(bars.values[-1]) for plot in plots for bars in plot.marks if isinstance(bars, Bars)]
    if features <= most or len({len(own) for own in sizes}) != 1:
        return layout
    kept = sorted(np.argsort(-np.max(sizes, axis=0), kind="stable")[:most].tolist())
    title = _("the {shown} features with the largest weights, of {count}", shown=most, count=features)

    def narrowed(node: Node) -> Node:
        if isinstance(node, Row | Column):
            return replace(node, children=list(map(narrowed, node.children)))
        if not (isinstance(node, Plot) and node in plots):
            return node
        marks = [
            replace(
                bars,
                values=bars.values[:, kept],
                names=[bars.names[at] for at in kept],
                target=None if bars.target is None else bars.target[kept],
            )
            for bars in node.marks
            if isinstance(bars, Bars)
        ]
        ticks = list(enumerate((node.x.ticks or ())[at][1] for at in kept))
        return replace(node, x=replace(node.x, title=title, high=most - 0.3, ticks=ticks), marks=marks)

    return narrowed(layout)
