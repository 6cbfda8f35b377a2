"""The discounts, or the values of one reward, for which a policy is optimal."""

from collections.abc import Mapping

from quizrl.errors import InputError
from quizrl.mdp.chains import MarkovChain
from quizrl.mdp.model import MDP, Policy
from quizrl.mdp.planning import evaluated
from quizrl.notation.printer import tex
from quizrl.notation.rings import lowest_terms
from quizrl.notation.tree import (
    INFINITY,
    Expr,
    Name,
    Num,
    Op,
    Rational,
    op,
    put_in,
    substitute,
    walk,
)
from quizrl.theory.bellman.backups import ACTION_RULE, STATE_RULE, Backup, equation_of, state_names
from quizrl.theory.dp.policy_iteration import by_substitution, policy_values, require_ending
from quizrl.theory.policies.optimal import confirm_optimal
from quizrl.theory.slips import REVERSED
from quizrl.worksheet import Sheet, Slip

TIE = Slip("tie", "got wrong whether the discount at which the policies tie belongs")
TIED_REWARD = Slip("tied-reward", "got wrong whether a reward at which actions tie belongs")

_FAR = Rational(10**40)  # beyond any reward at which an optimal policy changes
_TOGETHER = "The states lead to each other, so solve their equations together."
_STABLE = "A policy is optimal exactly when no action is worth more than following the policy."
_ALONE = "A policy is the only optimal one exactly when every other action is worth less."


def at_least(
    sheet: Sheet, name: str, sides: tuple[Expr, Expr], strictly: bool, variable: str, why: str
) -> None:
    """Record the values of gamma, or of a reward, for which one side is not below the other."""
    sign, near = (">", ">=") if strictly else (">=", ">")
    tie, domain = (TIE, "[0,1)") if variable == "gamma" else (TIED_REWARD, "real")
    slips = {tie: op(near, *sides), REVERSED: op(sign, *sides[::-1])}
    sheet.where(name, op(sign, *sides), variable, domain, slips, why)


def best_at(sheet: Sheet, name: str, values: Mapping[str, Name], gamma: Rational) -> None:
    """Record the best of these formulas in gamma, at one discount."""
    at = {"gamma": Num(gamma)}
    why = rf"Put $\gamma = {tex(gamma)}$ into each value, and take the greatest."
    known = {
        a: sheet.step(f"v_{a}", substitute(put_in(v), at), why=why, using=[v])
        for a, v in values.items()
    }
    sheet.argmax(name, known)


def alternatives(mdp: MDP, policy: Policy) -> list[tuple[str, str]]:
    """Each state with each action that the policy is not sure to take there."""
    return [(s, a) for s, row in mdp.transitions.items() for a in row if policy[s].get(a) != 1]


def unknown_name(mdp: MDP) -> str:
    assert mdp.unknown
    return mdp.unknown.name


def reward_range(sheet: Sheet, mdp: MDP, gamma: Rational, policy: Policy, strictly: bool) -> None:
    """Record v_pi and q_pi as formulas in the unknown reward, and when the policy is optimal."""
    if not (pairs := alternatives(mdp, policy)):
        raise InputError("mdp: no state has a choice of action, so every policy is optimal")
    discount, x = sheet.given("gamma", gamma), unknown_name(mdp)
    v = _values(sheet, mdp, discount, gamma, policy, x)
    backup = Backup(mdp, discount, v)
    q = [sheet.step(f"q_pi({s},{a})", *backup.action(s, a), ACTION_RULE) for s, a in pairs]
    why = (_ALONE if strictly else _STABLE) + f" Solve each inequality for ${tex(Name(x))}$."
    conditions: dict[Expr, Name] = {}
    each = []
    for n, ((state, _), other) in enumerate(zip(pairs, q, strict=True), 1):
        at_least(sheet, f"I_{n}", (v[state], other), strictly, x, why)
        solved = sheet.steps[f"I_{n}"].value
        assert isinstance(solved, Op)
        each.append(Name(f"I_{n}", solved))
        conditions.setdefault(solved, each[-1])
    why = "Call these inequalities $I_1$, $I_2$ and so on. All of them must hold."
    if len(conditions) < len(pairs):
        why += " One that repeats another is left out."
    if (always := op("<", Name(x), INFINITY)) in conditions:
        why += f" One that is always true is written ${tex(always)}$."
    every = Op("and", tuple(conditions.values()))
    sheet.where("range", every, x, "real", why=why, using=each)
    if sheet.is_key and gamma == 1 and not strictly:
        _confirm(mdp, policy, sheet.steps["range"].value)


def _values(
    sheet: Sheet, mdp: MDP, discount: Name, gamma: Rational, policy: Policy, x: str
) -> dict[str, Name]:
    if by_substitution(mdp, discount, policy):
        return policy_values(sheet, mdp, discount, policy, "v_pi")
    require_ending(mdp, discount, policy, "v_pi")
    v = state_names(mdp, "v_pi")
    backup = Backup(mdp, discount, v)
    for state, name in v.items():
        sheet.equation(equation_of(name), name, backup.policy(state, policy)[0], rule=STATE_RULE)
    a, b = (MarkovChain(mdp.at(Rational(n)), policy).discounted(gamma) for n in (0, 1))
    lines = {s: lowest_terms(Num(b[s] - a[s]) * Name(x) + a[s]) for s in v}
    return {s: sheet.step(name.text, lines[s], why=_TOGETHER) for s, name in v.items()}


def _confirm(mdp: MDP, policy: Policy, answer: object) -> None:
    """The rewards for which a policy is optimal form an interval, so its ends are enough to try."""
    assert isinstance(answer, Expr)
    for x in {-_FAR, _FAR, *(node.value for node in walk(answer) if isinstance(node, Num))}:
        plan = evaluated(mdp.at(x), Rational(1), policy)
        if all(set(policy[s]) <= set(best) for s, best in plan.greedy.items()):
            confirm_optimal(mdp.at(x), Rational(1), policy)
