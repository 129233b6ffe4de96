"""The browser's modules as the server hands them out: the stage's, and those that tie it to Streamlit."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# An address that holds a digest of its content need never be asked for again.
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


@cache
def modules() -> dict[str, str]:
    """Return the code of each module by its path in the package, which is how they import one another."""
    paths = sorted(_PACKAGE.glob("*/web/*.js"))
    return {path.relative_to(_PACKAGE).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@cache
def folder() -> str:
    """Return their address, relative to a page. It changes whenever their code does."""
    return "stage/" + hashlib.sha256("".join(modules().values()).encode()).hexdigest()[:12]
