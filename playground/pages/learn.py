"""/learn"""

from playground.visit import keep


def page() -> None:
    keep()
