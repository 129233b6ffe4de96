"""The link to the page in view, with controls hidden if a teacher wishes, and the code that embeds it."""

import html

import streamlit as st

from core.experiment import UPLOAD
from playground.session import current_session
from playground.settings import SETTINGS
from playground.sharing.inviting import invitation
from playground.sharing.saving import save_button
from playground.state.options import Option, one_of
from playground.storage.link import SHARED_TABLE, holds_table, to_link
from playground.text.language import LANGUAGES, _
from playground.ui.widgets import widget

HIDDEN: Option[list[str] | None] = Option(
    "link_hidden", None, lambda names: isinstance(names, list) and all(type(name) is str for name in names)
)


def tab() -> None:
    session = current_session()
    is_lesson = session.page == "learn"
    token, lacks_drawing = ("", False) if is_lesson else to_link(session.workspace)
    address_place = st.container()

    hidden, language = _choices()
    query = {**session.query, "lang": language, "hide": ",".join(hidden), "e": token}

    with address_place:
        if is_lesson:
            st.caption(_("It opens this step of the lesson, from its start."))
        elif lacks_drawing:
            st.warning(_("The drawing is too large for a link, so this one leaves it out. Send the file."))
            save_button()
        elif session.experiment.source == UPLOAD or session.workspace.lacks_table:
            _about_table()
        else:
            st.caption(_("It opens this page with every setting and drawn point. The server stores nothing."))
        address = invitation("", query)

    st.caption(_("To embed it in a course page, paste this into the page's HTML."))
    st.code(
        f'<iframe src="{html.escape(address)}&amp;embed=true"\n'
        '  title="Linear Playground" width="100%" height="760" style="border: 0"></iframe>',
        language=None,
        wrap_lines=True,
    )


def _about_table() -> None:
    """Say whether the link holds the table, and offer to put it in."""
    session = current_session()
    upload = None if session.workspace.lacks_table else session.experiment.upload
    is_wanted = upload is not None and session.workspace.options.get(SHARED_TABLE) == upload.digest
    if holds_table(session.workspace):
        st.warning(_("This link holds every row and column of your table, and so does the address bar."))
    elif is_wanted:
        st.warning(_("The table is too large for a link, so this one leaves it out. Send the file."))
    else:
        st.warning(_("This link does not hold your table. Whoever has the table too gets the same model."))
    if upload:
        widget(
            "switch",
            "link_table",
            _("Put my table in the link"),
            is_wanted,
            (),
            lambda new: session.choose(**{SHARED_TABLE: upload.digest if new else None}),
            help=_("For a small table, of a thousand or two cells. Whoever gets the link gets all of it."),
        )


def _choices() -> tuple[list[str], str]:
    """Return the controls to hide and the language of the link.

    They start as this page has them, and are kept.
    """
    session = current_session()
    chosen = HIDDEN.of(session.workspace.private)
    hidden = sorted(session.hidden) if chosen is None else chosen
    labels, languages = _hideable(hidden), {"": _("The reader's own"), **LANGUAGES}
    language = one_of("link_language", languages, session.language if session.language_is_chosen else "")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widget(
            "several",
            HIDDEN.name,
            _("Hide controls"),
            hidden,
            list(labels),
            lambda new: _note(HIDDEN.name, new),
            labels.__getitem__,
            help=_(
                "For a class: a hidden control keeps its value. This is not a lock: anyone can edit a link."
            ),
            placeholder=_("Nothing is hidden"),
        )
        widget(
            "list",
            language.name,
            _("Language of the link"),
            language.of(session.workspace.private),
            list(languages),
            lambda new: _note(language.name, new),
            languages.__getitem__,
            width=190,
        )
    return hidden, language.of(session.workspace.private)


def _note(name: str, value: object) -> None:
    current_session().note(**{name: value})


def _hideable(hidden: list[str]) -> dict[str, str]:
    """Return labels by name: what surrounds every page, the widgets of this one, and the settings folded
    away.
    """
    session = current_session()
    frame = {
        "pages": _("Other pages"),
        "examples": _("Examples"),
        "language": _("Language"),
        "share": _("Share, save or export"),
    }
    settings = {name: _(setting.label) for name, setting in SETTINGS.items()}
    offered = {
        name: label for name, label in session.offered.items() if not name.startswith(("table_", "link_"))
    }
    labels = frame | offered | settings | {"columns": _("Columns on the plane")}
    labels |= {name: name for name in hidden if name not in labels}
    # The browser sends back a label, so no two may be alike.
    texts = list(labels.values())
    return {name: text if texts.count(text) == 1 else f"{text} ({name})" for name, text in labels.items()}
