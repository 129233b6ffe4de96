"""/data: the user's own table, and drawn points as a table."""

from core.messages import N_
from playground.host.markup import add_style
from playground.state.options import one_of
from playground.ui.pickers import above_stage, view_picker

NAMES = {"table": N_("Your table"), "points": N_("Drawn points")}
VIEW = one_of("data_view", NAMES)


def page() -> None:
    # These need pandas, which the other pages should not wait for.
    from playground.pages.data import own_table, points

    add_style("data")
    with (bar := above_stage()):
        view = view_picker(VIEW, NAMES)
    if view == "table":
        own_table.show(bar)
    else:
        points.show()
