"""Notices that float over the page, so that none of them moves the plane."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from playground.session import current_session
from playground.session.offers import REASONS
from playground.text.language import _, said
from playground.text.wording import plain


def notices() -> None:
    session = current_session()
    if session.notice:
        with _notice("link", said(session.notice)):
            st.button(_("Dismiss"), "dismiss notice", on_click=setattr, args=(session, "notice", None))
    if session.workspace.lacks_table:
        with _notice("table", _missing_table()):
            st.button(_("Go on without it"), on_click=_stop_waiting)
    if offer := session.offer:
        with _notice("offer", _(REASONS[offer.reason])):
            label = _("Continue with it") if offer.reason == "visit" else _("Undo this")
            st.button(label, type="primary", on_click=session.accept_offer)
            st.button(_("Dismiss"), "dismiss offer", on_click=session.make_offer, args=(None,))


@contextmanager
def _notice(name: str, text: str) -> Iterator[None]:
    with st.container(key=f"notice_{name}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.info(plain(text))
        yield


def _missing_table() -> str:
    awaited = current_session().workspace.awaited
    if awaited and not awaited.digest:
        return _(
            "These settings were made for an uploaded table, and built-in data stands in for it. Give the "
            "table under “Your data”, and check its target there."
        )
    return _(
        "This work is on an uploaded table, which was not stored with it, so built-in data stands "
        "in. Give the table under “Your data” to get the same model back."
    )


def _stop_waiting() -> None:
    session = current_session()
    session.workspace = session.workspace.not_waiting()
