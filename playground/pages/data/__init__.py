"""/data: the user's own table, and drawn points as a table."""

import streamlit as st

from playground.language import _
from playground.options import one_of
from playground.widgets import option_widget

VIEW = one_of("data_view", ("table", "points"))
# A grid's own download would write cells that a spreadsheet runs as formulas. Ours are beside the grids.
STYLE = """<style>
[data-testid="stElementToolbarButton"]:has([aria-label^="Download as CSV"]) { display: none; }
</style>"""


def page() -> None:
    # These need pandas, which the other pages should not wait for.
    from playground.pages.data import own_table, points

    st.html(STYLE)
    names = {"table": _("Your table"), "points": _("Drawn points")}
    bar = st.container(horizontal=True, vertical_alignment="center", key="above_stage")
    with bar:
        view = option_widget(
            "segments", VIEW, _("View"), list(names), names.__getitem__, label_visibility="collapsed"
        )
    if view == "table":
        own_table.show(bar)
    else:
        points.show()
