"""/priors: why a Laplace prior gives zeros and a Gaussian one does not."""

from contextlib import suppress
from typing import Any

import streamlit as st

from core.experiment import Experiment
from core.messages import N_, InputError
from playground.figures.parts import REST, part_name
from playground.pages.priors.views import geometry, pair, path, penalty, posterior, selection
from playground.pages.priors.views.sweep import Sweep, name_of, smooth
from playground.session import current_session
from playground.settings import SETTINGS, Variant
from playground.state.options import one_of
from playground.text.language import _, said
from playground.text.wording import number
from playground.ui import controls
from playground.ui.live import live
from playground.ui.pickers import above_stage, pair_picker, view_picker
from playground.ui.widgets import option_widget, widget

VIEWS = {
    "penalty": (N_("Penalty"), penalty.scene),
    "posterior": (N_("Posterior"), posterior.scene),
    "geometry": (N_("Geometry"), geometry.scene),
    "path": (N_("Path"), path.scene),
    "selection": (N_("Selection"), selection.scene),
}
VIEW = one_of("priors_view", VIEWS)

FIRST = (*controls.DATA_AND_MODEL, "degree", "hold")
TRAINING = ("method", "batch_size", "learning_rate", "schedule", "epochs", "seed", "shuffle")
# Both priors are always shown, the dial is the strength, and every fit is exact.
WITHOUT = (*controls.PRIOR, *TRAINING)
RECIPE_CONTROLS = {
    "rows": (N_("Rows"), N_("How many rows are generated. There may be fewer rows than features.")),
    "features": (N_("Number of features"), N_("How many features there are, useful and useless together.")),
    "useful": (N_("True features"), N_("How many of the features y really depends on.")),
    "correlation": (
        N_("Correlation"),
        N_("How alike any two features are. Alike ones are harder to tell apart."),
    ),
    "noise": (N_("Noise"), N_("The standard deviation of the noise in y.")),
    "seed": (N_("Data seed"), N_("Another seed gives another problem of the same kind.")),
}
RULES = {
    "best": (
        N_("{prior}, best: λ = {value}"),
        N_("This prior, at the strength with the least held-out loss."),
    ),
    "one_standard_error": (
        N_("{prior}, 1 SE: λ = {value}"),
        N_("This prior, at the greatest strength whose loss is within one standard error of the least."),
    ),
}


def page() -> None:
    session = current_session()
    with above_stage():
        view = view_picker(VIEW, {name: label for name, (label, _view) in VIEWS.items()})
        if view in ("posterior", "geometry"):
            pair_pickers()

    if view == "selection":
        recipe_sidebar()
    else:
        # The visitor's own model comes first. One that stands in for it, under Laplace, uses the rest.
        shown = [Variant(session.experiment), Variant(smooth(session.experiment).but(prior="laplace"))]
        if view in ("posterior", "geometry"):
            controls.sidebar(FIRST, (*WITHOUT, "multiclass"), shown, class_picker)
        else:
            controls.sidebar(FIRST, WITHOUT, shown)

    live(VIEWS[view][1], below=adopt_buttons if view == "path" else None)


def pair_pickers() -> None:
    session = current_session()
    sweep, options = Sweep(session.cache, session.experiment), session.workspace.options
    names = sweep.prepared.features.names
    if len(names) > 2 and not pair.is_on_plane(sweep):
        pair_picker(
            pair.WEIGHTS.name,
            (_("Weight across"), _("Weight up")),
            pair.columns_of(sweep, options),
            [said(name) for name in names],
            lambda new: session.choose(**{pair.WEIGHTS.name: list(new)}),
            label_visibility="collapsed",
            width=150,
        )


def class_picker() -> None:
    session = current_session()
    prepared = session.cache.prepared(session.experiment)
    if len(prepared.classes) > 2:
        classes = prepared.classes.tolist()
        option_widget(
            "list", pair.CLASS, _("Two-class model"), classes, lambda pen: part_name(prepared, [REST, pen])
        )


def recipe_sidebar() -> None:
    session = current_session()
    with st.sidebar:
        for name, (label, about) in RECIPE_CONTROLS.items():
            option_widget(
                "slider", selection.DESIGN[name], _(label), selection.CHOICES[name], number, help=_(about)
            )
        shown = Experiment(prior="elastic_net", l1_ratio=session.experiment.l1_ratio)
        controls.controls(
            ["l1_ratio"], [Variant(shown)], session.cache.prepared(session.experiment), session.change
        )
        hold = SETTINGS["hold"]
        widget(
            "segments",
            "hold",
            _(hold.label),
            selection.hold_option(session.experiment).of(session.workspace.options),
            hold.choices_for(shown),
            hold_for_recipe,
            hold.show,
            help=_(hold.help),
            width="stretch",
        )


def hold_for_recipe(hold: str) -> None:
    """Restate the same Laplace prior by the other quantity.

    The strength on the visitor's own rows stays as it is.
    """
    session = current_session()
    dial = selection.dial_of(session.experiment, session.workspace.options)
    scale = float(dial.scales("laplace")[dial.position])
    session.choose(**{selection.hold_option(session.experiment).name: hold, selection.SCALE: scale})


def adopt(changes: dict[str, Any]) -> None:
    current_session().change(**changes)


def adopt_buttons() -> None:
    session = current_session()
    if session.hides("adopt"):
        return
    with suppress(InputError):  # the stage has already said what is missing
        sweep = Sweep(session.cache, session.experiment)
        results, row = path.validations(sweep), st.container(horizontal=True, vertical_alignment="center")
        heading = _("Use on every page:")
        if sweep.experiment.model != session.experiment.model:
            heading = _(
                "Use on every page, with {model}:", model=SETTINGS["model"].show(sweep.experiment.model)
            )
        row.caption(heading, width="content")
        for prior, result in results.items():
            for rule, (label, about) in RULES.items():
                strength = getattr(result, rule)
                changes = path.adopted(sweep, prior, strength)
                is_in_use = session.experiment.but(**changes) == session.experiment
                row.button(
                    _(label, prior=name_of(prior), value=number(strength, 2)),
                    f"adopt {prior} {rule}",
                    _("Every page now uses this.") if is_in_use else _(about),
                    adopt,
                    (changes,),
                    type="primary" if is_in_use else "secondary",
                    icon=":material/check:" if is_in_use else None,
                )
