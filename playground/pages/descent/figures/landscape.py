"""The landscape as a map, with racers' paths on it and their distances beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.experiment.prepared import PreparedData
from core.studies.descent.landscape import Landscape
from core.studies.descent.race import Racer
from playground.figures.updates import parameter_names
from playground.stage.marks import Dots, Line, Map, Mark, level, upright
from playground.stage.scene import Axis, Plot, Text
from playground.state.options import pair_option
from playground.text.language import _, sentences

LEVELS = 14
BUSY = 6  # A path longer than this many sides of the map is drawn thin, or it would hide the others.
GROUND = "#7f8fb3"

# Shares of the map's width and height, so that the start stays in its place when the data changes.
# Until one is chosen it is far from the optimum, on the other side of zero.
START = pair_option("descent_start", lambda share: type(share) in (int, float) and 0 <= share <= 1)


@dataclass(frozen=True)
class Entry:
    """A racer as it is shown."""

    name: str
    colour: str
    racer: Racer


def parameter_titles(prepared: PreparedData, landscape: Landscape) -> list[str]:
    """Return what each parameter is called, in the order of `Landscape.pair`."""
    exact, features = landscape.exact, len(prepared.features.names)
    width = features + exact.settings.fit_intercept
    return [
        _("weight of {feature}", feature=name)
        if index % width < features
        else _("intercept {name}", name=name)
        for index, name in enumerate(parameter_names(prepared, exact))
    ]


def axis_titles(prepared: PreparedData, landscape: Landscape) -> list[str]:
    titles = [parameter_titles(prepared, landscape)[index] for index in landscape.pair]
    if landscape.exact.settings.standardize:
        return [_("{parameter} (standardised)", parameter=title) for title in titles]
    return titles


def ceiling(landscape: Landscape) -> float:
    """Return the highest J that the colours tell apart.

    An exponential wall would otherwise flatten all else.
    """
    rise = landscape.heights - landscape.lowest
    return landscape.lowest + (float(min(rise.max(), 3 * np.quantile(rise, 0.9))) or 1.0)


def depth(landscape: Landscape) -> np.ndarray:
    """Return each height as a depth, 1 at the bottom and 0 at the top.

    The root spaces a bowl's contours evenly.
    """
    rise = (landscape.heights - landscape.lowest) / (ceiling(landscape) - landscape.lowest)
    return 1 - np.sqrt(np.clip(rise, 0, 1))


def landscape_plot(
    prepared: PreparedData, landscape: Landscape, start: np.ndarray, marks: Sequence[Mark]
) -> Plot:
    (left, right), (bottom, top) = landscape.across[[0, -1]].tolist(), landscape.up[[0, -1]].tolist()
    levels = 255 * (np.arange(1, LEVELS) / LEVELS) ** 2
    descent: list[Mark] = [Map(255 * depth(landscape) ** 2, GROUND, 0.55, levels.tolist())]
    for count, axis in enumerate(landscape.creases):
        ends = level(0.0, left, right) if axis else upright(0.0, bottom, top)
        descent.append(Line(*ends, width=1, dash="dash", opacity=0.6, label="" if count else _("L1 crease")))
    flags = [Dots(start[:1], start[1:], hollow=True, size=7, text=[_("start")])]
    # Without an optimum its legend still takes its room, so that the plot stays under the pen.
    shown = int(landscape.has_optimum)
    goal = landscape.project(landscape.anchor[None])[:shown].T
    flags.append(Dots(goal[0], goal[1], shape="star", size=6, opacity=shown, label=_("optimum")))
    across, up = axis_titles(prepared, landscape)
    return Plot(
        _("A slice of the objective") if landscape.is_slice else _("The objective"),
        Axis(across, left, right),
        Axis(up, bottom, top),
        [*descent, *marks, *flags],
        square=True,
        action="pick",
        name="landscape",
        sets=START.name,
        height=1.0,
        aside=Text(_("click to start")),
    )


def path_marks(entries: Sequence[Entry], ats: Sequence[np.ndarray]) -> list[Mark]:
    """Draw the racers' paths.

    The busiest path goes underneath. One that diverges ends where it leaves the map, with a cross.
    """
    marks: list[Mark] = []
    crosses: list[Mark] = []
    for entry, at in sorted(zip(entries, ats, strict=True), key=lambda pair: -_length(pair[0].racer)):
        racer, colour = entry.racer, entry.colour
        path = racer.path
        outside = np.flatnonzero(~racer.landscape.holds(path))
        if racer.diverged and len(outside):
            path, at = path[: outside[0] + 1], at[: outside[0] + 1]
            cross = np.stack([np.full(2, np.nan), _exit(racer.landscape, *path[-2:])])
            when, note = np.array([0, at[-1]]), [_("diverged")]
            crosses.append(
                Dots(cross[:, :1], cross[:, 1:], colour, "cross", 6, at=when, snap=True, text=note)
            )
        width, opacity = (1.2, 0.7) if _length(racer) > BUSY else (2, 0.95)
        marks.append(Line(path[:, 0], path[:, 1], colour, width, opacity=opacity, at=at, trail=True))
    return marks + crosses


def _length(racer: Racer) -> float:
    return float(np.abs(np.diff(racer.landscape.shares_of(racer.path), axis=0)).sum())


def _exit(landscape: Landscape, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Return the place where the step between these places leaves the map, just within its edge."""
    here, there = landscape.shares_of([inside, outside])
    way = min((np.clip(b, 0, 1) - a) / (b - a) for a, b in zip(here, there, strict=True) if not 0 <= b <= 1)
    return landscape.place_of(np.clip(here + way * (there - here), 0.025, 0.975))


def distance_plot(
    entries: Sequence[Entry], ats: Sequence[np.ndarray], xs: Sequence[np.ndarray], x: Axis, **looks: Any
) -> Plot:
    """Plot each racer's distance J − J*.

    The axis is set by the start and by those who descend, so a diverging racer leaves through the top.
    """
    first = float(entries[0].racer.distance[0])
    closest = min(float(entry.racer.distance.min()) for entry in entries)
    up = Axis("", float(np.clip(closest / 2, 1e-8 * first, 1e-2 * first)), 4 * first, "log")
    marks = [
        Line(
            across,
            np.maximum(entry.racer.distance, up.low),
            entry.colour,
            label=entry.name,
            reads_as=entry.name,
            at=at,
            trail=True,
        )
        for entry, at, across in zip(entries, ats, xs, strict=True)
    ]
    has_optimum = entries[0].racer.landscape.has_optimum
    title = _("Distance to the optimum, J − J*") if has_optimum else _("J above the lowest value found")
    return Plot(title, x, up, marks, name="distance", **looks)


def landscape_note(landscape: Landscape) -> str:
    """Say what the picture is, and what it leaves out."""
    count, phrases = landscape.anchor.size, []
    if not landscape.is_slice:
        phrases.append(_("The model has just these two parameters, so this is its true surface."))
    elif landscape.has_optimum:
        phrases.append(
            _(
                "A slice through the optimum: 2 of {count} parameters vary, and the rest are held at their "
                "best values.",
                count=count,
            )
        )
    else:
        phrases.append(
            _("A slice: 2 of {count} parameters vary, and the rest are held at a good fit.", count=count)
        )
    if landscape.is_slice:
        phrases.append(
            _(
                "Runs start on the slice but move all {count}, so a path is a projection, and may cross the "
                "contours at any angle.",
                count=count,
            )
        )
    if landscape.exact.parts:
        phrases.append(_("J is the mean over {count} two-class models.", count=len(landscape.exact.parts)))
    if not np.isclose(np.ptp(landscape.across) / np.ptp(landscape.up), 1):
        phrases.append(_("The axes have different scales: the valley is even narrower than it looks."))
    return sentences(*phrases)
