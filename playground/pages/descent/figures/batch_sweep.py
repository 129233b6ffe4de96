"""A batch-size sweep as nine small plots on one axis."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.studies.descent.batch_sweep import BatchSweep
from core.studies.descent.gradient_noise import GOOD_ANGLE
from playground.stage.marks import Dots, Line, Mark, level
from playground.stage.palette import ACCENT, SERIES
from playground.stage.scene import Axis, Plot, Text
from playground.text.language import _
from playground.text.wording import number

Show = Callable[[float], str]
HEIGHT = 0.35


def duration(seconds: float) -> str:
    factor, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{number(factor * seconds, 2)} {unit}"


def size_in_bytes(count: float) -> str:
    factor, unit = (1e6, "MB") if count >= 1e6 else (1e3, "kB") if count >= 1e3 else (1, "B")
    return f"{number(count / factor, 2)} {unit}"


def way_down(goal: float) -> str:
    return f"{number(100 * (1 - goal), 4)}%"


def _fine_percent(share: float) -> str:
    return f"{number(100 * share)}%"


def _degrees(angle: float) -> str:
    return f"{angle:.0f}°"


def sweep_plots(sweep: BatchSweep, goal: float, score: str, is_regression: bool) -> list[Plot]:
    sizes, best = sweep.sizes, sweep.best(goal)
    every = -(-len(sizes) // 6)
    named = [size for size in sizes[:-1:every].tolist() if size < sizes[-1] ** 0.84] + [int(sizes[-1])]
    x = Axis(_("batch size"), 0.8, 1.25 * sizes[-1], "log", [(size, f"{size:,}") for size in named])

    def curve(
        values: np.ndarray, show: Show, colour: str = ACCENT, label: str = "", **line: Any
    ) -> list[Mark]:
        readings = [
            f"{label or _('batch size')} · {size:,}: {show(value) if np.isfinite(value) else '–'}"
            for size, value in zip(sizes.tolist(), values.tolist(), strict=True)
        ]
        return [
            Line(sizes, values, colour, readings=readings, **line),
            Dots(sizes, values, colour, size=3, label=label),
        ]

    def single(name: str, title: str, values: np.ndarray, show: Show, scale: str, aside: str = "") -> Plot:
        up = _axis([values], show, scale)
        marks = curve(values, show)
        if best is not None:
            marks.append(Dots(sizes[[best]], values[[best]], hollow=True, size=7))
        return Plot(title, x, up, marks, HEIGHT, aside=Text(aside), name=name)

    noises = (
        (sweep.noise_at_start, ACCENT, _("start")),
        (sweep.noise_near_optimum, SERIES[1], _("near optimum")),
    )
    spread: list[Mark] = []
    angles: list[Mark] = [Line(*level(GOOD_ANGLE, x.low, x.high), width=1, dash="dash", opacity=0.5)]
    for noise, colour, label in noises:
        # At n there is no noise, which a logarithmic axis has no place for.
        measured, predicted = (np.where(v > 0, v, np.nan) for v in (noise.measured, noise.predicted))
        spread += [Line(sizes, predicted, colour, 1.5), *curve(measured, number, colour, label, width=0)]
        enough = noise.sizes == noise.enough
        angles += curve(noise.angle, _degrees, colour, label)
        angles.append(Dots(sizes[enough], noise.angle[enough], colour, hollow=True, size=7))
    noise_axis = _axis(
        [v for noise, *_looks in noises for v in (noise.measured, noise.predicted)], number, "log"
    )
    angle_axis = Axis("", -6, 100, ticks=[(angle, _degrees(angle)) for angle in (0, GOOD_ANGLE, 45, 90)])
    share, derived, measured_here = way_down(goal), _("derived"), _("on this machine")
    return [
        single("time", _("Time per epoch"), sweep.seconds, duration, "zero", measured_here),
        single("updates", _("Updates per epoch"), sweep.updates, number, "log", derived),
        single("memory", _("Memory for one batch"), sweep.memory, size_in_bytes, "log", derived),
        Plot(_("Gradient noise (lines: theory)"), x, noise_axis, spread, HEIGHT, legend=False, name="noise"),
        Plot(_("Angle to full gradient"), x, angle_axis, angles, HEIGHT, name="angle"),
        single(
            "oscillation", _("Oscillation of J"), sweep.oscillation, number, "zero", _("its rises, added up")
        ),
        single("score", score, sweep.score, number if is_regression else _fine_percent, "near"),
        single(
            "epochs to goal",
            _("Epochs to get {share} down", share=share),
            sweep.epochs_to(goal),
            number,
            "log",
        ),
        single(
            "time to goal",
            _("Time to get {share} down", share=share),
            sweep.seconds_to(goal),
            duration,
            "log",
            derived,
        ),
    ]


def _axis(series: Sequence[np.ndarray], show: Show, scale: str) -> Axis:
    """Return an axis for these series.

    The scale is "log", linear from "zero", or linear and "near" the values.
    """
    values = np.concatenate(series)
    values = values[values > 0] if scale == "log" else values[np.isfinite(values)]
    if not len(values):
        return Axis("", 0, 1, ticks=[])
    low, high = float(values.min()), float(values.max())
    if scale == "log":
        low, high = low / 1.8, high * 1.8
        powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high))
        ticks = np.outer(powers, (1, 2, 5) if high < 100 * low else (1,)).ravel()
        return Axis("", low, high, "log", [(t, show(t)) for t in ticks.tolist() if low <= t <= high])
    # A score gets room, so that a difference of one test row does not look like a cliff.
    margin = max(0.15 * (high - low), 0.03) if scale == "near" else 0.12 * high or 1
    low, high = low - margin if scale == "near" else -0.6 * margin, high + margin
    power = 10 ** np.floor(np.log10((high - low) / 4))
    step = next(factor * power for factor in (1, 2, 5, 10) if 4 * factor * power >= high - low)
    ticks = step * np.arange(np.ceil(low / step), high / step)
    return Axis(
        "", low, high, ticks=[(t, show(t) if t else "0") for t in ticks.tolist() if scale == "zero" or t <= 1]
    )
