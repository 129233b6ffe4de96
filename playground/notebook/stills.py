"""`figure`: a result as a Plotly figure."""

from typing import TYPE_CHECKING, Any

from core.fitting.paths import Path
from core.fitting.validation import CrossValidation
from playground.figures.paths import plot_of_path, plot_of_validation
from playground.notebook.scenes import fitted_of, scene_of
from playground.stage.scene import Plot, leaves

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def figure(result: Any) -> Figure:
    """Return a Plotly figure of a run, a path or a cross-validation, to restyle and to save as usual.

    A run, a fitted estimator or a `Board` gives its boundary, its loss and its weights, as they end.
    """
    from playground.stage.still import still  # Plotly is slow to import.

    if isinstance(result, Path):
        return still([plot_of_path(result)])
    if isinstance(result, CrossValidation):
        return still([plot_of_validation(result)])
    scene = scene_of([fitted_of(result)])
    return still([node for node in leaves(scene.body) if isinstance(node, Plot)], scene)
