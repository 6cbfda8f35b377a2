"""Optimal values and actions (Sutton and Barto, section 3.6)."""

from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import ONE, Expr, Name, Rational, joined, times, total
from quizrl.theory.bellman import MEAN_FOR_BEST, Backup, action_values, evaluate_policy
from quizrl.theory.mdp import MDP
from quizrl.theory.planning import optimal
from quizrl.worksheet import Rule, Sheet

ONE_ROUND = "counted a loop once instead of for ever"

OPTIMALITY = Rule("A state is worth its best action", r"v_*(s) = \max_a q_*(s, a)")
_LOOP = (
    "An action may return to the same state. Always taking it gives $v = b + \\gamma\\, p\\, v$, "
    "where $p$ is the chance of returning and $b$ is the rest of the backup, "
    "so $v = b/(1 - \\gamma\\, p)$. Take the best action on that footing."
)
_GUESS = (
    "The states lead to each other, so guess the best actions and solve their equations. "
    "The guess is right, since no action value below exceeds its state's value."
)


def optimal_values(sheet: Sheet, mdp: MDP, gamma: Name) -> dict[str, dict[str, Name]]:
    """Record v* and q*, and return q* by state and action."""
    order = mdp.backward_order()
    has_loops = order is None or any(s in mdp.successors(s) for s in mdp.states)
    if order is None or (has_loops and gamma.value == ONE):
        policy = optimal(mdp, evaluate(gamma).number).policy
        v = evaluate_policy(sheet, mdp, gamma, policy, "v_*", _GUESS)
        return {s: action_values(sheet, Backup(mdp, gamma, v), s, "q_*") for s in mdp.states}
    v, q = {}, {}
    for state in order:
        if state in mdp.successors(state):
            v[state] = _looping(sheet, Backup(mdp, gamma, v), state)
        q[state] = action_values(sheet, Backup(mdp, gamma, v), state, "q_*")
        if state not in v:
            values = list(q[state].values())
            slips = {MEAN_FOR_BEST: total(values) / len(values)} if len(values) > 1 else {}
            v[state] = sheet.step(f"v_*({state})", joined("max", values), slips, OPTIMALITY)
    return q


def _looping(sheet: Sheet, backup: Backup, state: str) -> Name:
    """v* of a state whose only loops lead straight back to it. The backup has no value for it."""
    once: list[Expr] = []
    for_ever: list[Expr] = []
    for action, outcomes in backup.mdp.transitions[state].items():
        rest, _ = backup.action(state, action)
        stay = sum((o.probability for o in outcomes if o.state == state), Rational(0))
        once.append(rest)
        for_ever.append(rest / (1 - times(stay, backup.gamma)) if stay else rest)
    slips = {ONE_ROUND: joined("max", once)}
    return sheet.step(f"v_*({state})", joined("max", for_ever), slips, why=_LOOP)
