"""The Share button and its dialog."""

import streamlit as st

from playground.session import current_session
from playground.text.language import _


def share_button() -> None:
    if "share" not in current_session().hidden and st.button(
        _("Share, save or export"), icon=":material/ios_share:", width="stretch"
    ):
        st.dialog(_("Share, save or export"), width="medium", on_dismiss="rerun")(_dialog)()


def _dialog() -> None:
    # These need pandas, which the first page should not wait for.
    from playground.sharing import exporting, linking, picturing, saving

    current_session()  # a dialog runs on its own, and has to take up the visitor's language
    tabs = st.tabs(
        [_("Link"), _("Save and open"), _("Export"), _("One plot")], key="share_tab", on_change="rerun"
    )
    for tab, fill in zip(tabs, (linking.tab, saving.tab, exporting.tab, picturing.tab), strict=True):
        if tab.open:
            with tab:
                fill()
