"""Which of the Playground's views is shown."""

from core.experiment import Experiment
from playground.figures.without_fit import View
from playground.pages.playground.views import own_model, score, training
from playground.stage.scene import Scene
from playground.state.cache import ResultCache
from playground.state.options import Options, one_of

VIEWS = {"training": training.scene, "updates": training.updates_scene, "score": score.scene}
VIEW = one_of("view", VIEWS)


def view_of(experiment: Experiment, options: Options) -> View:
    name = VIEW.of(options)
    if name == "training" or (name == "updates" and "epochs" in experiment.unused()):
        return held_or_training
    return VIEWS[name]


def held_or_training(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    view = own_model if own_model.is_held(cache, experiment, options) else training
    return view.scene(cache, experiment, options)
