"""What every page has around it: navigation, the language, and notices."""

from pathlib import Path

import streamlit as st

from core.experiment import Experiment
from playground.host.internals import drop_old_callbacks
from playground.host.markup import add_style
from playground.pages.compare import page as compare
from playground.pages.compare.views import compare as comparison
from playground.pages.data import page as data
from playground.pages.descent import page as descent
from playground.pages.learn import page as learn
from playground.pages.playground import page as playground
from playground.pages.priors import page as priors
from playground.pages.teach import page as teach
from playground.session import current_session
from playground.session.keeping import apply_missed_changes, forget_everything, meet_browser, wait_for_browser
from playground.sharing.dialog import share_button
from playground.state.cache import ResultCache
from playground.text.language import LANGUAGES, _
from playground.ui.notices import notices

LOGO = (Path(__file__).parent / "ui" / "logo.svg").read_text(encoding="utf-8")


def main() -> None:
    if st.session_state.get("forget"):
        forget_everything()
    meet_browser()
    session = current_session()
    session.offered, session.adjustable, session.scene, session.shown = {}, {}, None, ()
    session.pages = {
        "playground": st.Page(playground.page, title=_("Playground"), url_path="playground", default=True),
        "compare": st.Page(compare.page, title=_("Compare"), url_path="compare"),
        "priors": st.Page(priors.page, title=_("Priors"), url_path="priors"),
        "descent": st.Page(descent.page, title=_("Descent"), url_path="descent"),
        "data": st.Page(data.page, title=_("Your data"), url_path="data"),
        "learn": st.Page(learn.page, title=_("Learn"), url_path="learn"),
        "teach": st.Page(teach.page, title=_("Teach"), url_path="teach"),
    }
    page = st.navigation(
        list(session.pages.values()), position="hidden" if "pages" in session.hidden else "top"
    )
    st.set_page_config(f"{page.title} · Linear Playground", LOGO, "wide", initial_sidebar_state=264)
    st.logo(LOGO)
    add_style("page", UPLOAD=_("Upload a file"))
    session.page = page.url_path or "playground"
    add_style("phone", SETTINGS=_("Lessons") if session.page == "learn" else _("Settings"), DONE=_("Done"))
    wait_for_browser()
    row_of_pages()

    # Always there, because an element that appears above the stage would mount it anew.
    with st.container(key="notices", gap="xsmall"):
        notices()

    page.run()

    with st.sidebar:
        share_button()
        with st.container(horizontal=True, wrap=False, horizontal_alignment="distribute", gap=None):
            language_button()
            forget_button()
    apply_missed_changes()
    session.missed = None
    drop_old_callbacks()


def row_of_pages() -> None:
    """Offer the pages on a phone, where Streamlit's own list is hidden in the sidebar."""
    session = current_session()
    if "pages" not in session.hidden:
        with st.container(key="pages", horizontal=True, wrap=False, gap=None):
            for page in session.pages.values():
                st.page_link(page)


def language_button() -> None:
    """Offer the other language, by its own name."""
    session = current_session()
    other = next(code for code in LANGUAGES if code != session.language)
    if not session.hides("language"):
        st.button(LANGUAGES[other], on_click=session.choose_language, args=(other,), type="tertiary")


def forget_button() -> None:
    with st.popover(_("Forget my work"), type="tertiary"), st.container(width=300):
        st.markdown(
            _(
                "For a shared computer: this removes your drawings, settings, table and progress in the "
                "lessons, from every tab of this browser. It cannot be undone."
            )
        )
        st.button(_("Forget everything"), "forget", type="primary")


def warm_up() -> None:
    """Compute a scene that needs every kernel that the opening pages do."""
    comparison.scene(ResultCache(), Experiment(), {})


def apologise(error: Exception) -> bool:
    """Show an apology in place of a traceback, which goes to the server's log."""
    st.error(
        _("Something went wrong on our side. Your work is safe: undo the last change, or reload the page.")
    )
    return True
