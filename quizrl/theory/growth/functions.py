"""Growth functions, break points and the VC dimension (Learning From Data, section 2.1)."""

from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import INFINITY, Expr, Name, lift, op, substitute
from quizrl.worksheet import Sheet

LARGEST_BREAK_POINT = 12

BREAK_FOR_DIMENSION = "confused the break point with the VC dimension"
LAST_SHATTERED = "gave the largest size that is shattered, not the first that is not"


def growth_at(sheet: Sheet, growth: Name, n: int) -> Name:
    """The step m_H(n), from the step that holds the growth function."""
    return sheet.step(f"m_H({n})", _at(growth, n), using=[growth])


def _at(growth: Name, n: int) -> Expr:
    assert growth.value
    return substitute(growth.value, {"N": lift(n)})


def break_point(sheet: Sheet, growth: Name) -> Name:
    """The smallest k with m(k) < 2^k."""
    for k in range(1, LARGEST_BREAK_POINT + 1):
        if sheet.holds(op("<", _at(growth, k), 2**k)):
            count = evaluate(_at(growth, k)).number
            why = (
                rf"$m_\mathcal{{H}}(N) = 2^N$ for each $N$ below {k}, "
                rf"but $m_\mathcal{{H}}({k}) = {count} < {2**k}$: no {k} points are shattered."
            )
            return sheet.step("k", k, {LAST_SHATTERED: lift(k - 1)}, why=why, using=[growth])
    why = r"$m_\mathcal{H}(N) = 2^N$ for every $N$, so there is no break point."
    return sheet.step("k", INFINITY, why=why, using=[growth])


def vc_dimension(sheet: Sheet, smallest_break_point: Name) -> Name:
    k = smallest_break_point
    if k.value == INFINITY:
        return sheet.step("d_VC", INFINITY, why="Sets of every size are shattered.", using=[k])
    why = "The VC dimension is the largest size at which some set is shattered."
    return sheet.step("d_VC", k - 1, {BREAK_FOR_DIMENSION: k}, why=why)
