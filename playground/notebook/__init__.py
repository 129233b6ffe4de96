"""The playground in a notebook: `show` plays runs, `Board` is a surface to draw on, and `figure` is a still.

None of them needs a server or the network.
"""

from typing import TYPE_CHECKING, Any

from playground.notebook.showing import show
from playground.notebook.stills import figure

if TYPE_CHECKING:
    from playground.notebook.board import Board

__all__ = ["Board", "figure", "show"]


def __getattr__(name: str) -> Any:
    if name == "Board":  # Only this needs anywidget.
        from playground.notebook.board import Board

        return Board
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
