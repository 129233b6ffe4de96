"""/data: the user's own table, and drawn points as a table."""

import streamlit as st

from core.messages import N_
from playground.options import one_of
from playground.pickers import above_stage, view_picker

NAMES = {"table": N_("Your table"), "points": N_("Drawn points")}
VIEW = one_of("data_view", NAMES)
# A grid's own download would write cells that a spreadsheet runs as formulas. Ours are beside the grids.
STYLE = """<style>
[data-testid="stElementToolbarButton"]:has([aria-label^="Download as CSV"]) { display: none; }
</style>"""


def page() -> None:
    # These need pandas, which the other pages should not wait for.
    from playground.pages.data import own_table, points

    st.html(STYLE)
    with (bar := above_stage()):
        view = view_picker(VIEW, NAMES)
    if view == "table":
        own_table.show(bar)
    else:
        points.show()
