"""The Bellman equations of a policy in matrix form: v = R + gamma P v."""

from functools import partial
from itertools import product
from typing import TypeAlias

from flint import fmpq_mat

from quizrl.errors import InputError
from quizrl.mdp.model import MDP, Policy
from quizrl.notation.evaluate import Undefined, evaluate
from quizrl.notation.tree import ONE, Expr, Name, lift, times, total
from quizrl.theory.bellman.backups import UNWEIGHTED
from quizrl.theory.bellman.equations import EVEN_POLICY
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip

Matrix: TypeAlias = dict[tuple[str, str], Name]

MAX_STATES = 30

TRANSPOSED = Slip(
    "transposed", "put the next state in the row, and the present state in the column"
)
NO_SWAP = Slip("no-swap", "did not swap the two diagonal entries")
NO_SIGNS = Slip("no-signs", "did not change the signs of the entries off the diagonal")
NO_DETERMINANT = Slip("no-determinant", "did not divide by the determinant")
BY_COLUMN = Slip("by-column", "multiplied the rewards by a column of the inverse instead of a row")

CHANCES = Rule("Average over the policy", r"P_\pi(s, s') = \sum_a \pi(a \mid s)\, p(s' \mid s, a)")
REWARDS = Rule(
    "The expected reward of one step",
    r"R_\pi(s) = \sum_a \pi(a \mid s) \sum_{s'} p(s' \mid s, a)\, r",
)
INVERSE = Rule(
    "With $D = ad - bc$",
    r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1}"
    r" = \frac{1}{D} \begin{pmatrix} d & {-b} \\ {-c} & a \end{pmatrix}",
)
SOLUTION = Rule(
    r"Solve $v_\pi = R_\pi + \gamma P_\pi v_\pi$", r"v_\pi = (I - \gamma P_\pi)^{-1} R_\pi"
)


def matrix_form(sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy) -> None:
    """The entries of P_pi, R_pi, the inverse M and v_pi, over the states that are not terminal."""
    if len(mdp.states) > MAX_STATES:
        raise InputError(f"the matrices are written out for {MAX_STATES} states at most")
    states, even = mdp.states, mdp.uniform()

    def chance(under: Policy, state: str, to: str) -> Expr:
        moves = ((share, o) for a, share in under[state].items() for o in mdp.transitions[state][a])
        return total([times(share, o.probability) for share, o in moves if o.state == to])

    def reward(under: Policy, state: str, weighted: bool = True) -> Expr:
        def mean(action: str) -> Expr:
            outcomes = mdp.transitions[state][action]
            return total([times(o.probability if weighted else 1, o.reward) for o in outcomes])

        return total([times(share, mean(action)) for action, share in under[state].items()])

    is_uneven = {s: len(set(policy[s].values())) > 1 for s in states}
    why = "A terminal state has no row or column, so a row may add up to less than $1$."
    p, r = {}, {}
    for s, t in product(states, states):
        slips = {TRANSPOSED: partial(chance, policy, t, s)}
        slips |= {EVEN_POLICY: partial(chance, even, s, t)} if is_uneven[s] else {}
        formula = chance(policy, s, t)
        p[s, t] = sheet.step(f"P_pi({s},{t})", formula, slips, CHANCES, why if mdp.terminal else "")
    for s in states:
        slips = {UNWEIGHTED: partial(reward, policy, s, False)}
        slips |= {EVEN_POLICY: partial(reward, even, s)} if is_uneven[s] else {}
        r[s] = sheet.step(f"R_pi({s})", reward(policy, s), slips, REWARDS)
    try:
        m = (_by_formula if len(states) == 2 else _by_elimination)(sheet, gamma, p, states)
    except Undefined:
        if not sheet.is_key:
            raise
        raise InputError(
            "with gamma = 1, the inverse exists only if the policy ends from every state. "
            "Give a gamma below 1."
        ) from None
    for s in states:
        wrong = {BY_COLUMN: total([m[t, s] * r[t] for t in states])}
        sheet.step(f"v_pi({s})", total([m[s, t] * r[t] for t in states]), wrong, SOLUTION)


def _entry(gamma: Expr, p: Matrix, s: str, t: str) -> Expr:
    """An entry of I - gamma P."""
    return 1 - times(gamma, p[s, t]) if s == t else -times(gamma, p[s, t])


def _by_formula(sheet: Sheet, gamma: Name, p: Matrix, states: list[str]) -> Matrix:
    why = r"First write out $I - \gamma P_\pi$, with $a, b$ in its first row and $c, d$ below."
    a, b, c, d = (
        sheet.step(x, _entry(gamma, p, *at), {NO_DISCOUNT: _entry(ONE, p, *at)}, why=why)
        for x, at in zip("abcd", p, strict=True)
    )
    size = sheet.step("D", a * d - b * c, rule=INVERSE)
    tops = (d, -b, -c, a)
    wrong = ({NO_SWAP: a / size}, {NO_SIGNS: b / size}, {NO_SIGNS: c / size}, {NO_SWAP: d / size})
    return {
        (s, t): sheet.step(f"M({s},{t})", top / size, {**slips, NO_DETERMINANT: top})
        for (s, t), top, slips in zip(p, tops, wrong, strict=True)
    }


def _by_elimination(sheet: Sheet, gamma: Name, p: Matrix, states: list[str]) -> Matrix:
    rows = [[evaluate(_entry(gamma, p, s, t)).number for t in states] for s in states]
    try:
        entries = fmpq_mat(rows).inv().entries()
    except ZeroDivisionError:
        raise Undefined("this matrix has no inverse") from None
    why = r"Write $I$ beside $I - \gamma P_\pi$, and reduce the rows until $I$ is on the left."
    return {
        (s, t): sheet.step(f"M({s},{t})", lift(x), why=why, using=list(p.values()))
        for (s, t), x in zip(p, entries, strict=True)
    }
