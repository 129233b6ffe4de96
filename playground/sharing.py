"""Sharing, saving and exporting."""


def share_button() -> None:
    pass
