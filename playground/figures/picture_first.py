"""A picture does not wait for its runs' optima and diagnoses. Where those are slow, they follow it."""

from dataclasses import replace
from functools import wraps

from core.experiment import Experiment
from core.experiment.prepared import PreparedData
from playground.figures.without_fit import View
from playground.stage.scene import Scene, headline
from playground.state.cache import ResultCache, UndiagnosedCache
from playground.state.options import Options
from playground.state.patience import patiently, unless_slow
from playground.text.language import _


def picture_first(view: View) -> View:
    @wraps(view)
    def hurried(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
        if whole := unless_slow(lambda: view(cache, experiment, options)):
            return whole
        bare = patiently(lambda: view(UndiagnosedCache(cache), experiment, options))
        # Any conclusion might yet need a warning beside it.
        words = _("Checking the run against its optimum…")
        return replace(bare, summary=words, headline=headline("", note=words), waiting=True)

    return hurried


def as_rough(scene: Scene, sample: PreparedData) -> Scene:
    """Return a scene of fits to a sample, which claims nothing and waits for the fits to all rows."""
    words = _(
        "A rough first picture, from {rows:,} rows. The fits that you asked for follow.",
        rows=len(sample.train.y),
    )
    return replace(scene, summary=words, headline=headline("", note=words), waiting=True, runs=())
