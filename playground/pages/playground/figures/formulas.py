"""The objective and the update rule that ran, as LaTeX with the run's own numbers."""

from typing import Any

from core import textbook
from core.experiment.evidence import evidence_of
from core.experiment.fitted import FittedExperiment
from core.losses import SOFTMAX_LATEX
from core.objective import Objective
from core.optimizers import L1_STEP_LATEX, OPTIMIZERS, l1_memory, l1_step
from core.priors import PRIORS, penalty
from core.schedules import SCHEDULES
from core.solvers.exact.newton import Newton
from core.solvers.exact.optimum import solve
from playground.figures.peer_strength import alpha_per_strength
from playground.text.language import _, sentences
from playground.text.wording import latex_number, number


def objective(fitted: FittedExperiment) -> list[str]:
    settings, n = fitted.run.settings, len(fitted.prepared.train.y)
    is_softmax = fitted.run.strategy == "softmax"
    loss = SOFTMAX_LATEX if is_softmax else fitted.model.latex
    rows = "n" if fitted.run.strategy == "ovo" else n
    formula = rf"J(w, b) = \frac{{1}}{{{rows}}} \sum_{{i=1}}^{{{rows}}} \ell(y_i, z_i)"
    if settings.strength:
        terms = PRIORS[settings.prior].latex
        if PRIORS[settings.prior].has_ratio:
            terms = r"\Big(" + terms.replace(r"\rho", rf"{latex_number(settings.l1_ratio or 0)}\,") + r"\Big)"
        formula += rf" + {latex_number(settings.strength)} \cdot {terms}"
    score = r"z_c = w_c \cdot x + b_c" if is_softmax else r"z = w \cdot x + b"
    return [formula, rf"\ell(y, z) = {loss}", score]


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
                "Strength {strength} on {rows:,} rows is a prior of scale {scale}.",
                strength=number(settings.strength),
                rows=evidence.rows,
                scale=number(evidence.scale(settings.prior, settings.strength, fitted.experiment.l1_ratio)),
            )
        )
        alpha = settings.strength * alpha_per_strength(fitted.experiment, fitted.prepared, settings.prior)
        if alpha > 0:
            notes.append(_("In scikit-learn, that is alpha = {alpha}.", alpha=number(alpha)))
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
        return list(rule)
    l2, size = settings.penalty[1], min(settings.batch_size or n, n)
    gradient = rf"g = \frac{{1}}{{{size}}} \sum_{{i \in B}} \frac{{\partial \ell}}{{\partial z_i}}\,x_i"
    return [gradient + (rf" + {latex_number(l2)}\,w" if l2 else ""), *rule]


def update_note(fitted: FittedExperiment) -> str:
    settings, notes = fitted.run.settings, []
    if settings.before:
        notes.append(_("This is the rule since epoch {epoch}.", epoch=settings.before[-1][0]))
    if settings.is_mistake_driven:
        notes.append(_("The perceptron counts y as −1 or +1."))
        if settings.standardize:
            notes.append(_("x is standardised on the training rows, and w is in those units."))
        return sentences(*notes)
    notes.append(_(OPTIMIZERS[settings.optimizer or "exact"].help))
    if settings.schedule:
        notes.append(_("B is the batch, and η the learning rate."))
    if settings.schedule and settings.penalty[0]:
        notes.append(_("An L1 step follows, which pulls each weight towards zero and never past it."))
    return sentences(*notes)


def bookkeeping(fitted: FittedExperiment) -> list[str]:
    """Return the lines that set the rate and make the L1 step, for a rule that has them."""
    settings, n = fitted.run.settings, len(fitted.prepared.train.y)
    if settings.is_mistake_driven or not (settings.schedule and settings.learning_rate):
        return []
    lines = [rf"{SCHEDULES[settings.schedule].latex}, \quad \eta_0 = {latex_number(settings.learning_rate)}"]
    if l1 := settings.penalty[0]:
        memory = l1_memory(n, min(settings.batch_size or n, n))
        lines += [*L1_STEP_LATEX, rf"\lambda_1 = {latex_number(l1)}, \quad K = {memory}"]
    return lines


def bookkeeping_note(fitted: FittedExperiment) -> str:
    saving = _("The last four lines are the L1 step, which saves up in c the pull that it did not need.")
    return sentences(_("e counts the epochs done, of E."), saving if fitted.run.settings.penalty[0] else "")


def bookkeeping_code(fitted: FittedExperiment) -> list[str]:
    settings = fitted.run.settings
    assert settings.schedule
    return _names([SCHEDULES[settings.schedule].factor, *[l1_step] * bool(settings.penalty[0])])


def objective_code(fitted: FittedExperiment) -> list[str]:
    """Return the names of the functions that compute the lines of `objective`."""
    prior = [penalty] if fitted.run.settings.strength else []
    return _names([Objective.value, *prior, fitted.run.problem.row_loss.value])


def update_code(fitted: FittedExperiment) -> list[str]:
    """Return the names of the functions that compute the lines of `update_rule`."""
    settings = fitted.run.settings
    if settings.is_mistake_driven:
        return _names([textbook.perceptron, fitted.model.loss.slope])
    if settings.optimizer == "exact":
        return _names([solve])
    if settings.optimizer == "newton":
        return _names([textbook.newton, Newton.minimise])
    assert settings.optimizer
    return _names([fitted.run.problem.row_loss.slope, OPTIMIZERS[settings.optimizer].rule])


def _names(functions: list[Any]) -> list[str]:
    return [f"{function.__module__}.{function.__qualname__}" for function in functions]


def stacked(lines: list[str]) -> str:
    return r"\begin{aligned} & " + r" \\ & ".join(lines) + r" \end{aligned}"
