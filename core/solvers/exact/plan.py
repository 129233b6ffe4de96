"""Which exact method suits the shape of a problem. The costs and the limits are all here.

With n rows, d columns and p parameters (d for each score), Newton's method needs the Hessian in some form:

    p is small            form it, at n·p² + p³/3
    and n is far above    form it from a sample of the rows, and keep it while it steers well
    with no prior         rule out separation on such a sample too
    p is large            only multiply by it, at n·p a product, until forming it would have been cheaper
    n is below d          with L2, move to the span of the rows by their Gram matrix, where d becomes n
    with L1               count only the columns that are in play

Costs are in the time of one multiplication inside a large matrix product. They need only be right within a
factor of two, since methods are about as quick as each other where the choice is close.
"""

from core.objective import Objective

HESSIAN_SAMPLE = 200  # rows for each column
FEWEST_PRODUCTS = 14  # that a step usually needs. A Hessian that costs less is simply formed.
MOST_PRODUCTS = 500  # for one step, where the Hessian is too large to fall back on
WIDE = 64  # columns, from which L1 makes it worth choosing among them
# Parameters beyond which the two last tests for separation would take gigabytes, and many minutes.
MOST_FOR_CURVATURE_PROOF, MOST_FOR_LAST_PROOF = 4000, 1200
_CALL = 1_500_000  # what Python adds to a product
_LOSS = 350  # of one score, with its slope
_READ = 6  # of one cell from memory


def is_costly(objective: Objective) -> bool:
    """Return whether the Hessian costs more than the rest of an iteration."""
    return len(objective.y) * objective.penalised.size**2 > 1_000_000


def hessian_sample(objective: Objective) -> int | None:
    """Return how many rows for each column a Hessian needs, or None for all rows at every step."""
    return HESSIAN_SAMPLE if is_costly(objective) else None


def rows_to_prove_overlap(objective: Objective) -> int:
    """Return the size of a sample on which to rule out separation, or 0 if all rows are few enough."""
    count = max(HESSIAN_SAMPLE * objective.design.shape[1] // 4, 2000)
    return count if len(objective.y) >= 4 * count else 0


def suits_single_precision(objective: Objective) -> bool:
    """Return whether a rough Hessian is worth forming in single precision, which takes half the time."""
    return is_costly(objective) and objective.penalised.size > WIDE and not objective.row_loss.is_quadratic


def steps_for_a_hessian(objective: Objective, rows: int, columns: int) -> float:
    """Return how many steps with an old Hessian cost as much as a new one, on so many rows and columns."""
    parameters, scores = columns * objective.score_count, objective.score_count
    hessian = rows * (parameters**2 + 2 * _LOSS * scores) + 2 * parameters**3 + 3 * _CALL
    return hessian / (scores * (objective.design.size * _READ + len(objective.y) * _LOSS) + 2 * _CALL)


def suits_gram(objective: Objective, strengths: int) -> bool:
    """Return whether to solve from XᵀX alone, which is all that squared loss needs of the rows."""
    rows, columns = len(objective.y), objective.weight_count
    if not objective.row_loss.is_quadratic:
        return False
    if strengths == 1:
        return columns <= min(rows, 2 * WIDE)
    return columns <= max(rows, 500) and (columns <= 50 * strengths or not objective.l1)


def products_allowed(objective: Objective, columns: int) -> int:
    """Return how many products a step on so many columns may take before the Hessian is formed after all."""
    parameters, rows = columns * objective.score_count, len(objective.y)
    hessian = min(rows, HESSIAN_SAMPLE * columns) * parameters**2 + parameters**3
    if rows >= 2 * HESSIAN_SAMPLE * columns:  # One from a sample serves several steps.
        hessian //= 4
    # Products with L1 come with sweeps of coordinate descent, and on a copy of their columns.
    return _in_products(objective, columns, hessian // (2 if objective.l1 else 1))


def hessian_fits(objective: Objective, columns: int) -> bool:
    """Return whether the Hessian of so many columns is small, or else no larger than the table."""
    small = 1000 if objective.l1 else 2000  # L1's weights join and leave one at a time.
    return (columns * objective.score_count) ** 2 <= max(small**2, objective.design.size)


def has_few_rows(objective: Objective) -> bool:
    """Return whether the span of the rows is a much smaller space than that of the columns."""
    return len(objective.y) < 0.8 * objective.weight_count


def suits_stronger_start(objective: Objective) -> bool:
    """Return whether to come down to a weak L1 from stronger ones. At once, it would let in every weight."""
    return bool(objective.l1) and objective.penalised.size > max(len(objective.y) / 2, 4 * WIDE)


def suits_some_columns(objective: Objective) -> bool:
    """Return whether to solve a loss with a corner on a few columns at a time, which only L1 allows."""
    return bool(objective.l1) and objective.weight_count > 2 * len(objective.y) + WIDE


def products_before_gram(objective: Objective) -> int:
    """Return how many products a step may take, for an L2 fit that would begin with a Gram matrix."""
    if objective.l1 or not objective.l2 or objective.row_loss.corner:
        return 0
    if not (objective.row_loss.is_quadratic or has_few_rows(objective)):
        return 0
    least, most = sorted(objective.design.shape)
    # The matrix is made once, whereas products are needed for each of several steps.
    return _in_products(objective, objective.design.shape[1], (least**2 * most + 2 * least**3) // 3)


def _in_products(objective: Objective, columns: int, cost: int) -> int:
    scores = objective.score_count
    count = cost // (len(objective.y) * (columns * max(_READ, 3 * scores) + 60 * scores) + _CALL)
    return count if count >= FEWEST_PRODUCTS else 0
