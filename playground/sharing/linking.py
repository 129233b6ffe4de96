"""The link to the page in view, with controls hidden if a teacher wishes, and the code that embeds it."""

import html
from urllib.parse import urlencode

import streamlit as st

from playground.language import LANGUAGES, _
from playground.settings import SETTINGS
from playground.sharing.saving import save_button
from playground.storage.link import to_link
from playground.visit import current

# Streamlit shows the copy button only under the pointer, and here copying is the whole point.
_STYLE = """<style>
[role="dialog"] [data-testid="stCode"] > div { opacity: 1; visibility: visible; transform: none; }
</style>"""


def tab() -> None:
    st.html(_STYLE)
    visit = current()
    is_lesson = "lesson" in visit.query  # a step has an experiment of its own
    token, left_out = ("", "") if is_lesson else to_link(visit.work)
    address_place = st.container()

    labels = _hideable()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hidden = st.multiselect(
            _("Hide controls"),
            list(labels),
            [name for name in labels if name in visit.hidden],
            labels.__getitem__,
            help=_(
                "For a class: a hidden control keeps its value. This is not a lock: anyone can edit a link."
            ),
            placeholder=_("Nothing is hidden"),
        )
        languages = {"": _("The reader's own"), **LANGUAGES}
        language = st.selectbox(
            _("Language of the link"),
            list(languages),
            list(languages).index(visit.language if visit.language_is_chosen else ""),
            languages.__getitem__,
            filter_mode=None,
            width=190,
        )
    query = {**visit.query, "lang": language, "hide": ",".join(hidden), "e": token}
    address = (
        f"{st.context.url}?{urlencode({name: value for name, value in query.items() if value}, safe=',')}"
    )

    with address_place:
        if is_lesson:
            st.caption(_("It opens this step of the lesson, from its start."))
        elif left_out == "table":
            st.warning(_("A link never holds your table. This one has the settings alone, on built-in data."))
        elif left_out == "drawing":
            st.warning(_("The drawing is too large for a link, so this one leaves it out. Send the file."))
            save_button(with_table=False)
        else:
            st.caption(_("It opens this page with every setting and drawn point. The server stores nothing."))
        st.code(address, language=None)

    st.caption(_("To embed it in a course page, paste this into the page's HTML."))
    st.code(
        f'<iframe src="{html.escape(address)}&amp;embed=true"\n'
        '  title="Linear Playground" width="100%" height="760" style="border: 0"></iframe>',
        language=None,
    )


def _hideable() -> dict[str, str]:
    """Labels by name: what surrounds every page, the widgets of this one, and the settings folded away."""
    visit = current()
    frame = {
        "pages": _("Other pages"),
        "examples": _("Examples"),
        "language": _("Language"),
        "share": _("Share, save or export"),
    }
    settings = {name: _(setting.label) for name, setting in SETTINGS.items()}
    offered = {name: label for name, label in visit.offered.items() if not name.startswith("table_")}
    labels = frame | offered | settings | {"columns": _("Columns on the plane")}
    labels |= {name: name for name in sorted(visit.hidden) if name not in labels}
    # The browser sends back a label, so no two may be alike.
    texts = list(labels.values())
    return {name: text if texts.count(text) == 1 else f"{text} ({name})" for name, text in labels.items()}
