"""/teach: a sequence of scenes to present, a task to set, and the marks."""

from core.messages import N_
from playground.host.markup import add_style
from playground.pages.teach import marks, sequence, setting
from playground.state.options import one_of
from playground.ui.pickers import above_stage, view_picker

VIEWS = {
    "sequence": (N_("Sequence"), sequence.show),
    "task": (N_("Set a task"), setting.show),
    "marks": (N_("Marks"), marks.show),
}
VIEW = one_of("teach_view", VIEWS)


def page() -> None:
    add_style("lesson")
    with above_stage():
        view = view_picker(VIEW, {name: label for name, (label, _show) in VIEWS.items()})
    VIEWS[view][1]()
