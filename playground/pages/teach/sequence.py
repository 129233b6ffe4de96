"""The teacher's sequence: its list in the sidebar, and the scene in view on the stage."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.messages import InputError
from playground.edits import SLIDE
from playground.lessons.attempt import Attempt
from playground.lessons.setup import LessonSetup
from playground.pages.learn.state import progress, store
from playground.pages.teach.slides import slide_view, still_slides
from playground.session import current_session
from playground.session.keeping import keep
from playground.session.offers import Offer
from playground.sharing.download import download_button, theme_colours
from playground.stage.page import offline_page
from playground.storage import sequence as stored
from playground.storage.sequence import SavedScene
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui import live
from playground.ui.uploader import uploader
from playground.ui.widgets import widget

Scenes = dict[str, SavedScene]  # in order, by the names of their entries


def show() -> None:
    scenes = stored.scenes_in(current_session().lessons)
    with st.sidebar:
        if scenes:
            _list(scenes)
            _exports(list(scenes.values()))
        uploader("sequence_file", _("Open a saved sequence"), _open, help=_("Its scenes come after yours."))
        if cause := st.session_state.pop("sequence_problem", None):
            st.error(
                plain(_("This file could not be opened, and your work is as it was. {cause}", cause=cause))
            )
    if scenes:
        _stage()
        return
    keep()
    st.header(_("A sequence of scenes for your lecture"), anchor=False)
    st.markdown(
        _(
            "Set up a picture on any page, press **Present** under it, and then **Add to the sequence**. "
            "Your scenes gather here, in this browser. Step through them with the arrow keys or a clicker, "
            "and save them as a file, or as one page that plays offline."
        )
    )


def _position(scenes: Scenes) -> int:
    return min(SLIDE.of(current_session().workspace.private), len(scenes) - 1)


def _attempt_key(name: str) -> str:
    """Return the key under which what is done on a scene is kept, apart from the scene itself."""
    return f"shown {name}"


@st.fragment
def _stage() -> None:
    session = current_session()
    scenes = stored.scenes_in(session.lessons)
    position = _position(scenes)
    name, saved = list(scenes.items())[position]
    key = _attempt_key(name)
    keep()
    setup = LessonSetup(session.cache, saved.workspace.experiment, saved.workspace.options)
    setup = progress().attempt_at(key).applied_to(setup)
    st.caption(
        _(
            "Press **Present**, and step with the arrow keys. What you draw here leaves the scene as it is "
            "saved."
        )
    )
    live.show(slide_view(list(scenes.values()), position, key), setup.experiment, setup.options)


def _list(scenes: Scenes) -> None:
    session, names, position = current_session(), list(scenes), _position(scenes)
    name, saved = names[position], scenes[names[position]]
    with st.container(key="contents", gap="xxsmall"):
        for place, one in enumerate(scenes.values()):
            st.button(
                plain(f"{place + 1}. {one.title}"),
                f"scene {place}",
                on_click=partial(session.note, **{SLIDE.name: place}),
                type="secondary" if place == position else "tertiary",
                width="stretch",
                wrap=True,
            )

    def retitle(title: str) -> None:
        session.lessons = {**session.lessons, name: replace(saved, title=title).record()}

    widget(
        "text",
        f"title of {name}",
        _("Title of the scene"),
        saved.title,
        (),
        retitle,
        max_chars=stored.LONGEST_TITLE,
    )
    with st.container(horizontal=True, gap="xsmall"):
        for label, place in ((_("Earlier"), position - 1), (_("Later"), position + 1)):
            st.button(
                label, on_click=_swap, args=(scenes, position, place), disabled=not 0 <= place < len(names)
            )
        st.button(_("Remove"), on_click=_remove, args=(name,))
    st.button(_("Start again"), on_click=_start_again, args=(names,), type="tertiary")


def _swap(scenes: Scenes, position: int, place: int) -> None:
    session, (one, other) = current_session(), (list(scenes)[at] for at in (position, place))
    before = progress()
    for name, source in (one, other), (other, one):
        session.lessons = {**session.lessons, name: scenes[source].record()}
        store(progress().attempted(before.attempt_at(_attempt_key(source)), _attempt_key(name)))
    session.note(**{SLIDE.name: place})


def _remove(name: str) -> None:
    session = current_session()
    session.make_offer(Offer("scene", lessons={name: session.lessons[name]}))
    session.lessons = {**session.lessons, name: None}


def _start_again(names: list[str]) -> None:
    for name in names:
        store(progress().attempted(Attempt(), _attempt_key(name)))
    current_session().note(**{SLIDE.name: 0})


def _exports(scenes: list[SavedScene]) -> None:
    colours = theme_colours()
    download_button(
        _("Save the sequence"), "sequence.json", partial(stored.to_sequence_file, scenes), width="stretch"
    )
    download_button(
        _("Offline page (HTML)"),
        "sequence.html",
        lambda: offline_page(still_slides(scenes), colours),
        width="stretch",
    )


def _open(_name: str, content: bytes) -> None:
    session = current_session()
    own = stored.scenes_in(session.lessons).values()
    try:
        new = [scene for scene in stored.from_sequence_file(content) if scene not in own]
        stored.check_scene_count(len(own) + len(new))
    except InputError as error:
        st.session_state.sequence_problem = said(error.message)
        return
    # The browser numbers its scenes by the millisecond, so any that it adds later come after these.
    taken = [
        int(digits) for name in session.lessons if (digits := name.removeprefix(stored.ENTRY)).isdecimal()
    ]
    first = max(taken, default=10**12) + 1
    session.lessons = {
        **session.lessons,
        **{f"{stored.ENTRY}{first + i}": s.record() for i, s in enumerate(new)},
    }
