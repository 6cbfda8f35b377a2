"""The Bellman equations of one state and of one action, built up from v and q."""

from quizrl.notation.linear import isolate
from quizrl.notation.tree import Expr, Name, joined, put_in, substitute, times, total
from quizrl.theory.bellman import ACTION_RULE, BEST_FOR_POLICY, Backup, state_names
from quizrl.theory.mdp import MDP, Policy
from quizrl.worksheet import Rule, Sheet

EVEN_POLICY = "weighted the actions equally instead of by the policy"
NO_POLICY = "added the actions without weighting them by the policy"

AVERAGE_RULE = Rule(
    "A state's value is the policy's average", r"v_\pi(s) = \sum_a \pi(a \mid s)\, q_\pi(s, a)"
)


def _q(state: str, action: str) -> Name:
    return Name(f"q_pi({state},{action})")


def _average(policy: Policy, state: str) -> Expr:
    return total(times(share, _q(state, action)) for action, share in policy[state].items())


def bellman_equations(
    sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy, state: str, action: str
) -> None:
    """The steps "q from v" and "v from q", and by substitution "v from v" and "q from q"."""
    v = state_names(mdp, "v_pi")
    backup = Backup(mdp, gamma, v)

    def ahead(name: str, taken: str) -> Name:
        return sheet.equation(name, _q(state, taken), *backup.action(state, taken), ACTION_RULE)

    q = {action: ahead("q from v", action)}
    every = [_q(state, a) for a in mdp.actions(state)]
    slips = {NO_POLICY: total(every)}
    if policy[state] != mdp.uniform()[state]:
        slips[EVEN_POLICY] = _average(mdp.uniform(), state)
    average = sheet.equation("v from q", v[state], _average(policy, state), slips, AVERAGE_RULE)
    q |= {a: ahead(f"q from v, for {a}", a) for a in mdp.actions(state) if a != action}
    sides = {_q(state, a).text: isolate(put_in(eq), _q(state, a).text) for a, eq in q.items()}
    right = substitute(isolate(put_in(average), v[state].text), sides)
    why = "Put each action's value into the average."
    _, wrong = backup.policy(state, policy)
    sheet.equation("v from v", v[state], right, wrong, why=why, using=[average, *q.values()])

    own = _q(state, action)
    averages = {s: _average(policy, s) for s in mdp.states}
    right = substitute(sides[own.text], {v[s].text: averages[s] for s in v})
    best = {v[s].text: joined("max", [_q(s, a) for a in mdp.actions(s)]) for s in v}
    _, wrong = Backup(mdp, gamma, averages).action(state, action)
    wrong = {**wrong, BEST_FOR_POLICY: substitute(sides[own.text], best)}
    why = "Write each next state's value as the policy's average there."
    sheet.equation("q from q", own, right, wrong, why=why, using=[q[action]])
