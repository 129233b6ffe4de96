"""What a saved picture shows: its data, its models, their priors and their settings."""

from core.datasets.drawing import Drawing
from core.experiment import UPLOAD
from core.experiment.fitted import FittedExperiment
from core.optimizers import OPTIMIZERS
from core.settings import inapplicable
from playground.settings import SETTINGS, title_of
from playground.stage.scene import Column, Node, Plot, Scene, leaves
from playground.text.language import _, listed

_NAMED = (
    "model",
    "prior",
    "multiclass",
    "strength",
    "l1_ratio",
    "batch_size",
    "learning_rate",
    "schedule",
    "epochs",
    "standardize",
)


def settings_of(fitted: FittedExperiment, with_strength: bool = True) -> list[str]:
    """Name the settings that a run really had."""
    ran = fitted.run.settings
    left_out = {*inapplicable(ran), *["strength"] * (not with_strength)}
    named = {name: getattr(ran, name) for name in _NAMED if name not in left_out}
    told = [title_of(name, value) for name, value in named.items() if value is not None]
    if ran.optimizer and not ran.is_mistake_driven:
        told.insert(2, _(OPTIMIZERS[ran.optimizer].label))
    changes = [_("A change of course at epoch {epochs}", epochs=epoch) for epoch, _own in ran.before or ()]
    return [*told, title_of("degree", fitted.prepared.features.degree), *changes]


def _data_of(fitted: FittedExperiment, scene: Scene) -> str:
    experiment = fitted.experiment
    if not scene.board or scene.board.fitted_points != len(fitted.prepared.dataset.y):
        return _("This view's own rows")
    name = experiment.upload.name if experiment.upload and experiment.source == UPLOAD else ""
    name = name or SETTINGS["source"].show(experiment.source)
    return name if experiment.drawing == Drawing() else _("{data}, edited by hand", data=name)


def panel_of(plot: Plot, scene: Scene) -> str:
    """Return the name of the one run that a plot is about, if it stands in a column under that name."""
    names = {run.name for run in scene.runs}

    def search(node: Node) -> str:
        own = {leaf.title for leaf in leaves(node) if isinstance(leaf, Plot)} & names
        if plot not in leaves(node) or not own:
            return ""
        if len(own) == 1 and isinstance(node, Plot | Column):
            return own.pop()
        return next(filter(None, map(search, getattr(node, "children", ()))), "")

    return search(scene.body)


def caption_of(scene: Scene, time: int, panel: str = "") -> str:
    """Describe the runs of a scene at a tick of its clock, or only the run of one panel."""
    fits = {name: fitted() for name, fitted in scene.runs if panel in ("", name)}
    clock, lines = scene.clock, []
    if fits:
        first = next(iter(fits.values()))
        counts = {"train": len(first.prepared.train.y), "test": len(first.prepared.test.y)}
        lines.append(
            _(
                "{data}: {train:,} training rows and {test:,} test rows.",
                data=_data_of(first, scene),
                **counts,
            )
        )
        # Where a dial stands for the strength, its own reading says that.
        has_dial = bool(clock and clock.sets in ("strength", "scale", "selection_scale"))
        told = {name: settings_of(fitted, with_strength=not has_dial) for name, fitted in fits.items()}
        shared = [one for one in next(iter(told.values())) if all(one in own for own in told.values())]
        lines.append(listed(shared))
        for name, own in told.items():
            if rest := [one for one in own if one not in (*shared, name)]:
                lines.append(_("{panel}: {note}", panel=name, note=listed(rest)))
            elif len(told) > 1:
                lines.append(name)
    return "\n".join([*lines, *([clock.labels[time]] if clock else [])])
