"""The stage's scripts and styles, as the server and the offline export hand them out."""

from functools import cache
from pathlib import Path


@cache
def files() -> dict[str, str]:
    paths = sorted((Path(__file__).parent / "web").iterdir())
    return {path.name: path.read_text(encoding="utf-8") for path in paths if path.suffix in (".js", ".css")}


def styles() -> str:
    """Return the style sheets as one, in the order in which they overrule each other."""
    return "".join(files()[f"{name}.css"] for name in ("stage", "small", "presentation"))
