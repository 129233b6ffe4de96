"""Importing what only an optional extra installs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing(package: str, module: str) -> Iterator[None]:
    """Turn the lack of this module into a sentence with the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != module:
            raise
        # Given a name, Python would suggest an installed module with a similar one.
        raise ModuleNotFoundError(f"This needs {package}. Install it with: pip install {package}") from None
