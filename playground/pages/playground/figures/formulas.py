"""The objective and the update rule that ran, as LaTeX with the run's own numbers."""

import math

from core.experiment.evidence import evidence_of
from core.experiment.fitted import FittedExperiment
from core.losses import SOFTMAX_LATEX
from core.optimizers import L1_STEP_LATEX, OPTIMIZERS
from core.priors import PRIORS, penalty_coefficients
from core.schedules import SCHEDULES
from core.solvers.descent.driver import L1_MEMORY_EPOCHS
from playground.text.language import _, sentences
from playground.text.wording import latex_number, number


def objective(fitted: FittedExperiment) -> list[str]:
    settings, n = fitted.run.settings, len(fitted.prepared.train.y)
    is_softmax = fitted.run.strategy == "softmax"
    loss = SOFTMAX_LATEX if is_softmax else fitted.model.latex
    rows = "n" if fitted.run.strategy == "ovo" else n
    formula = rf"J(w, b) = \frac{{1}}{{{rows}}} \sum_{{i=1}}^{{{rows}}} \ell(y_i, z_i)"
    if settings.strength:
        penalty = PRIORS[settings.prior].latex
        if PRIORS[settings.prior].has_ratio:
            penalty = (
                r"\Big(" + penalty.replace(r"\rho", rf"{latex_number(settings.l1_ratio or 0)}\,") + r"\Big)"
            )
        formula += rf" + {latex_number(settings.strength)} \cdot {penalty}"
    score = r"z_c = w_c \cdot x + b_c" if is_softmax else r"z = w \cdot x + b"
    return [formula, rf"\ell(y, z) = {loss}, \qquad {score}"]


def objective_note(fitted: FittedExperiment) -> str:
    settings, notes = fitted.run.settings, []
    if fitted.run.parts:
        notes.append(
            _("Each of the {count} two-class models has this objective.", count=len(fitted.run.parts))
        )
    if settings.standardize:
        notes.append(_("x is standardised on the training rows, and w is in those units."))
    if settings.strength:
        evidence = evidence_of(fitted.experiment, fitted.prepared)
        notes.append(
            _(
                "Strength {strength} on {rows:,} rows is a prior of scale {scale}, or C = {c} in "
                "scikit-learn.",
                strength=number(settings.strength),
                rows=evidence.rows,
                scale=number(evidence.scale(settings.prior, settings.strength, fitted.experiment.l1_ratio)),
                c=number(1 / (evidence.rows * settings.strength)),
            )
        )
        if fitted.model.loss.is_quadratic:
            notes.append(
                _(
                    "The scale allows for a noise variance of {variance}, from the residuals.",
                    variance=number(evidence.noise_variance),
                )
            )
    return sentences(*notes)


def update_rule(fitted: FittedExperiment) -> list[str]:
    settings, n = fitted.run.settings, len(fitted.prepared.train.y)
    if settings.is_mistake_driven:
        rate = latex_number(settings.learning_rate or 1)
        return [
            rf"y\,z \le 0 \;\Rightarrow\; w \leftarrow w + {rate}\,y\,x, \quad b \leftarrow b + {rate}\,y"
        ]
    rule = OPTIMIZERS[settings.optimizer or "exact"].latex
    if settings.optimizer in ("exact", "newton"):
        return [rule]
    l1, l2 = penalty_coefficients(settings.prior, settings.strength, settings.l1_ratio)
    size = min(settings.batch_size or n, n)
    gradient = rf"g = \frac{{1}}{{{size}}} \sum_{{i \in B}} \frac{{\partial \ell}}{{\partial z_i}}\,x_i"
    assert settings.schedule and settings.learning_rate
    lines = [
        gradient + (rf" + {latex_number(l2)}\,w" if l2 else ""),
        *rule.rsplit(r",\quad", 1),
        rf"{SCHEDULES[settings.schedule].latex}, \quad \eta_0 = {latex_number(settings.learning_rate)}",
    ]
    if l1:
        first, second, rest = L1_STEP_LATEX.split(r",\quad", 2)
        memory = L1_MEMORY_EPOCHS * math.ceil(n / size) if size < n else 1
        lines += [first, second, rest, rf"\lambda_1 = {latex_number(l1)}, \quad K = {memory:g}"]
    return lines


def update_note(fitted: FittedExperiment) -> str:
    settings = fitted.run.settings
    notes = [_("The perceptron counts y as −1 or +1.") if settings.is_mistake_driven else ""]
    if settings.is_mistake_driven and settings.standardize:
        notes.append(_("x is standardised on the training rows, and w is in those units."))
    if not settings.is_mistake_driven:
        notes.append(_(OPTIMIZERS[settings.optimizer or "exact"].help))
    if not settings.is_mistake_driven and settings.schedule:
        notes.append(_("B is the batch, and e counts the epochs done, of E."))
    if settings.schedule and penalty_coefficients(settings.prior, settings.strength, settings.l1_ratio)[0]:
        notes.append(
            _(
                "The last four lines are the L1 step: it pulls each weight towards zero, never past it, "
                "and saves up in c the pull that it did not need."
            )
        )
    return sentences(*notes)


def stacked(lines: list[str]) -> str:
    return r"\begin{aligned} & " + r" \\ & ".join(lines) + r" \end{aligned}"
