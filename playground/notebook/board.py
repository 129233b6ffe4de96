"""`Board`: the drawing surface as a widget."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from core.datasets.sources import SOURCES
from core.experiment import Experiment, check_whole, checked
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import PreparedData
from core.messages import InputError
from core.models import MODELS
from core.results.run import Run
from core.settings import one_of
from core.support.extras import needing
from playground.edits import edits_after
from playground.figures.plane import zoomed
from playground.lessons.setup import PLAIN
from playground.notebook.showing import FRAME_STYLE
from playground.pages.playground.views.choice import held_or_training
from playground.stage.page import Colours, offline_page
from playground.stage.payload import pack
from playground.state.cache import ResultCache
from playground.state.workspace import Workspace
from playground.storage.record import SETTINGS

with needing("anywidget", "anywidget"):
    import anywidget
    import traitlets

_BLANK = {"classification": "blank", "regression": "blank_regression"}
_Settings: Any = traitlets.MetaHasTraits(
    "_Settings", (anywidget.AnyWidget,), {name: traitlets.Any(getattr(PLAIN, name)) for name in SETTINGS}
)


class Board(_Settings):
    """Draw points, and the fit follows the pen. `X`, `y` and `run` give them back.

    It takes the settings of `core.fit`, with the same defaults but for `standardize=True`. `degree` adds
    powers of the inputs, and `source` starts from a built-in data set, such as "moons". Each setting is an
    attribute too, and a trait that `ipywidgets.link` can tie to a slider. Changing one fits again.
    """

    _esm = Path(__file__).with_name("board.js").read_text(encoding="utf-8")
    _scene = traitlets.Bytes().tag(sync=True)
    _page = traitlets.Unicode().tag(sync=True)
    _frame_style = traitlets.Unicode(FRAME_STYLE).tag(sync=True)

    def __init__(self, **settings: Any) -> None:
        for name in settings:
            one_of("A board's setting", name, SETTINGS)
        self._cache, self._revision = ResultCache(), 0
        self._workspace = Workspace(_changed(replace(PLAIN, source="blank"), settings))
        for name, reason in self._workspace.experiment.unused().items():
            if name in settings:
                warnings.warn(f"{name} has no effect for now. {reason}", stacklevel=2)
        super().__init__(_page=offline_page([], Colours()).decode())
        self.on_msg(self._take_edits)
        self._refresh()

    def __repr__(self) -> str:
        return f"<Board with {len(self.y)} training points>"

    @property
    def X(self) -> np.ndarray:
        """The training points, with a row for each, and two columns or one."""
        return self._prepared.dataset.X[~self._prepared.dataset.is_test]

    @property
    def y(self) -> np.ndarray:
        """Their classes, where pen A is 0; or for a regression, their heights."""
        return self._prepared.train.y.copy()

    @property
    def X_test(self) -> np.ndarray:
        """The points of the test pen."""
        return self._prepared.dataset.X[self._prepared.dataset.is_test]

    @property
    def y_test(self) -> np.ndarray:
        return self._prepared.test.y.copy()

    @property
    def fitted(self) -> FittedExperiment | None:
        try:
            return self._cache.followed(self._workspace.recipe)
        except InputError:
            return None

    @property
    def run(self) -> Run | None:
        """The run in the picture, which is fitted on `expand(X)`. None until there are enough points."""
        if not (fitted := self.fitted):
            return None
        problem = replace(fitted.run.problem, names=tuple(map(str, fitted.prepared.features.names)))
        return replace(fitted.run, history=replace(fitted.run.history, problem=problem))

    def expand(self, X: Any) -> np.ndarray:
        """Return points as the model sees them: with their powers, if `degree` is above 1."""
        return self._prepared.features.expand(np.asarray(X, dtype=float).reshape(-1, self.X.shape[1]))

    @property
    def _prepared(self) -> PreparedData:
        return self._cache.prepared(self._workspace.experiment)

    @traitlets.validate(*SETTINGS)
    def _check(self, proposal: Any) -> Any:
        name = proposal.trait.name
        return getattr(_changed(self._workspace.experiment, {name: proposal.value}), name)

    @traitlets.observe(*SETTINGS)
    def _follow(self, change: Any) -> None:
        experiment = self._workspace.experiment
        if getattr(experiment, change.name) != change.new:
            self._workspace = self._workspace.moved_to(_changed(experiment, {change.name: change.new}))
            self._refresh()

    def _take_edits(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        for edit in edits_after(0, message["edits"]):
            self._workspace, _lessons = edit.applied_to(self._workspace, {})
        self._revision = max(self._revision, message["revision"])
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        options = {**workspace.options, **workspace.private}
        scene = zoomed(held_or_training(self._cache, workspace.experiment, options), options)
        self._scene = pack(scene, self._revision)
        for name in SETTINGS:  # One change can bring others, as a regression brings its own blank board.
            if getattr(self, name) != getattr(self._workspace.experiment, name):
                setattr(self, name, getattr(self._workspace.experiment, name))


def _changed(experiment: Experiment, settings: dict[str, Any]) -> Experiment:
    plain = {
        name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()
    }
    changes = {name: checked(name, value) for name, value in plain.items()}
    one_of("source", changes.get("source", experiment.source), SOURCES)
    if "model" in changes and "source" not in changes and experiment.source in _BLANK.values():
        changes["source"] = _BLANK[MODELS[changes["model"]].task]
    check_whole(changed := experiment.but(**changes))
    return changed
