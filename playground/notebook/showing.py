"""`show`: the stage, playing inside a notebook's output."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playground.notebook.scenes import fitted_of, scene_of
from playground.stage.page import Colours, offline_page
from playground.stage.scene import Scene

FRAME_STYLE = "width: 100%; height: 620px; border: 0; border-radius: 8px; background: white"


@dataclass(frozen=True, eq=False, repr=False)
class Animation:
    scene: Scene

    def __repr__(self) -> str:
        return f"<Animation, for a notebook or save(): {self.scene.summary}>"

    def _repr_html_(self) -> str:
        page = html.escape(offline_page([self.scene], Colours()).decode())
        looks = f'title="Linear Playground" allow="fullscreen" style="{FRAME_STYLE}"'
        return f'<iframe {looks} srcdoc="{page}"></iframe>'

    def save(self, path: str | Path) -> None:
        """Write one HTML file that plays offline."""
        Path(path).write_bytes(offline_page([self.scene], Colours()))


def show(*runs: Any, titles: Sequence[str] = ()) -> Animation:
    """Play a run's boundary, loss and weights, or up to six runs side by side on one clock.

    Each is a run of `core.fit`, a fitted estimator or a `Board`. With more than two features, the plane is a
    slice through the two that say most. The result shows as the last value of a cell, or with `display`.
    """
    return Animation(scene_of(list(map(fitted_of, runs)), titles))
