"""v and q in terms of each other: as equations, and as numbers."""

from collections.abc import Mapping

from quizrl.mdp.model import MDP, Policy
from quizrl.notation.linear import isolate
from quizrl.notation.tree import (
    Expr,
    Name,
    Rational,
    joined,
    mean,
    put_in,
    substitute,
    times,
    total,
)
from quizrl.theory.bellman.backups import ACTION_RULE, STATE_RULE, Backup, state_names
from quizrl.theory.slips import BEST_FOR_POLICY
from quizrl.worksheet import Rule, Sheet, Slip

EVEN_POLICY = Slip("even-policy", "weighted the actions equally instead of by the policy")
NO_POLICY = Slip("equations-no-policy", "added the actions without weighting them by the policy")

AVERAGE_RULE = Rule(
    "A state's value is the policy's average", r"v_\pi(s) = \sum_a \pi(a \mid s)\, q_\pi(s, a)"
)


def _q(state: str, action: str) -> Name:
    return Name(f"q_pi({state},{action})")


def _average(policy: Policy, state: str) -> Expr:
    return total([times(share, _q(state, action)) for action, share in policy[state].items()])


def bellman_equations(
    sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy, state: str, action: str
) -> None:
    """The steps "q from v" and "v from q", and by substitution "v from v" and "q from q"."""
    v = state_names(mdp, "v_pi")
    backup = Backup(mdp, gamma, v)
    own = {a: _q(state, a) for a in mdp.actions(state)}

    def ahead(name: str, taken: str) -> Name:
        return sheet.equation(name, own[taken], *backup.action(state, taken), ACTION_RULE)

    q = {action: ahead("q from v", action)}
    slips = {NO_POLICY: total(own.values())}
    if policy[state] != mdp.uniform()[state]:
        slips[EVEN_POLICY] = _average(mdp.uniform(), state)
    average = sheet.equation("v from q", v[state], _average(policy, state), slips, AVERAGE_RULE)
    q |= {a: ahead(f"q from v, for {a}", a) for a in own if a != action}
    sides = {own[a].text: isolate(put_in(equation), own[a].text) for a, equation in q.items()}
    right = substitute(isolate(put_in(average), v[state].text), sides)
    why = "Put each action's value into the average."
    _, wrong = backup.policy(state, policy)
    sheet.equation("v from v", v[state], right, wrong, why=why, using=[average, *q.values()])

    def with_maximum() -> Expr:
        best = {v[s].text: joined("max", [_q(s, a) for a in mdp.actions(s)]) for s in v}
        return substitute(side, best)

    side, averages = sides[own[action].text], {s: _average(policy, s) for s in v}
    right = substitute(side, {v[s].text: averages[s] for s in v})
    _, wrong = Backup(mdp, gamma, averages).action(state, action)
    wrong = {**wrong, BEST_FOR_POLICY: with_maximum}
    why = "Write each next state's value as the policy's average there."
    sheet.equation("q from q", own[action], right, wrong, why=why, using=[q[action]])


def average_value(
    sheet: Sheet, name: str, q: Mapping[str, Name], shares: Mapping[str, Rational]
) -> Name:
    """A state's value, from those of its actions and the policy's share of each."""
    values = list(q.values())
    slips = {BEST_FOR_POLICY: joined("max", values)}
    if len(set(shares.values())) > 1:
        slips[EVEN_POLICY] = mean(values)
    if len(shares) > 1:
        slips[NO_POLICY] = total(values)
    average = total([times(share, q[action]) for action, share in shares.items()])
    return sheet.step(name, average, slips, AVERAGE_RULE)


def backward_values(
    sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy, states: list[str]
) -> dict[str, Name]:
    """v_pi of these states in turn, where each leads only to those before it or to the end."""
    v: dict[str, Name] = {}
    why = (
        "A move that ends the task is worth just its reward. So start next to the end, and work "
        "backward: every value ahead is then known."
    )
    for state in states:
        formula, slips = Backup(mdp, gamma, v).policy(state, policy)
        v[state] = sheet.step(f"v_pi({state})", formula, slips, STATE_RULE, why)
    return v
