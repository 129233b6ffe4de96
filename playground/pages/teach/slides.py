"""A saved scene as it is presented: by the view of the page that it was collected on."""

from collections.abc import Sequence
from dataclasses import replace

from core.experiment import Experiment
from playground.figures.plane import zoomed
from playground.figures.without_fit import View
from playground.pages.compare.views import compare
from playground.pages.data import page as data
from playground.pages.data.views import table
from playground.pages.descent import page as descent
from playground.pages.learn.views.pictures import apart
from playground.pages.playground.views import choice
from playground.pages.priors import page as priors
from playground.stage.scene import Scene, Slide
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.storage.sequence import SavedScene


def view_of(page: str, experiment: Experiment, options: Options) -> View:
    match page:
        case "compare":
            return compare.scene
        case "priors":
            return priors.VIEWS[priors.VIEW.of(options)][1]
        case "descent":
            return descent.SCENES.get(descent.VIEW.of(options), descent.SCENES["race"])
        case "data":
            return table.scene if data.VIEW.of(options) == "table" else table.points_scene
    return choice.view_of(experiment, options)


def slide_view(scenes: Sequence[SavedScene], position: int, key: str) -> View:
    saved = scenes[position]

    def view(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
        scene = view_of(saved.page, experiment, options)(cache, experiment, options)
        return replace(apart(scene, key), slide=Slide(saved.title, position, len(scenes), saved.plots))

    return view


def still_slides(scenes: Sequence[SavedScene]) -> list[Scene]:
    """Compute every scene as it was collected, for a page that has no Python."""
    cache, slides = ResultCache(), []
    for position, saved in enumerate(scenes):
        experiment, options = saved.workspace.experiment, saved.workspace.options
        slides.append(
            zoomed(slide_view(scenes, position, str(position))(cache, experiment, options), options)
        )
    return slides
