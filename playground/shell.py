"""What every page has around it: navigation, the language, and notices."""

from pathlib import Path

import streamlit as st

from playground.language import LANGUAGES, _, said
from playground.pages import compare, data, descent, learn, playground, priors
from playground.sharing import share_button
from playground.visit import current
from playground.widgets import widget
from playground.wording import plain

HERE = Path(__file__).parent
STYLE = f"<style>{(HERE / 'page.css').read_text(encoding='utf-8')}</style>"
LOGO = (HERE / "logo.svg").read_text(encoding="utf-8")


def main() -> None:
    visit = current()
    visit.offered, visit.payload = {}, b""
    visit.pages = {
        "playground": st.Page(playground.page, title=_("Playground"), url_path="playground", default=True),
        "compare": st.Page(compare.page, title=_("Compare"), url_path="compare"),
        "priors": st.Page(priors.page, title=_("Priors"), url_path="priors"),
        "descent": st.Page(descent.page, title=_("Descent"), url_path="descent"),
        "data": st.Page(data.page, title=_("Your data"), url_path="data"),
        "learn": st.Page(learn.page, title=_("Learn"), url_path="learn"),
    }
    page = st.navigation(list(visit.pages.values()), position="hidden" if "pages" in visit.hidden else "top")
    st.set_page_config(f"{page.title} · Linear Playground", LOGO, "wide", initial_sidebar_state=264)
    st.logo(LOGO)
    st.html(STYLE.replace("UPLOAD_LABEL", _("Upload a file")))

    # Always there, because an element that appears above the stage would mount it anew.
    with st.container(key="notice", horizontal=True, vertical_alignment="center"):
        if visit.notice:
            st.warning(plain(said(visit.notice)))
            st.button(_("Dismiss"), on_click=setattr, args=(visit, "notice", None))

    page.run()

    with st.sidebar:
        share_button()
        widget(
            "segments",
            "language",
            _("Language"),
            visit.language,
            list(LANGUAGES),
            visit.choose_language,
            LANGUAGES.__getitem__,
            label_visibility="collapsed",
            width="stretch",
        )


def apologise(error: Exception) -> bool:
    """In place of a traceback, which goes to the server's log."""
    st.error(
        _("Something went wrong on our side. Your work is safe: undo the last change, or reload the page.")
    )
    return True
