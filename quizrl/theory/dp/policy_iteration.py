"""Exact evaluation, improvement and policy iteration (Sutton and Barto, sections 4.2 and 4.3)."""

from collections.abc import Mapping
from functools import partial
from itertools import count

from quizrl.errors import InputError
from quizrl.mdp.chains import MarkovChain
from quizrl.mdp.model import MDP, Policy, deterministic
from quizrl.mdp.planning import improved
from quizrl.notation.evaluate import Undefined, evaluate
from quizrl.notation.printer import tex
from quizrl.notation.tree import ONE, Expr, Name, Rational, op, times
from quizrl.theory.bellman.backups import STATE_RULE, Backup, action_values, evaluate_policy
from quizrl.theory.dp.sweeps import best_actions, greedy
from quizrl.theory.policies.optimal import ANY_MDP, ONE_ROUND, confirm_optimal, stay_chance
from quizrl.worksheet import Sheet, Slip
from quizrl.worksheet.sheet import Changes

ONE_STEP = Slip("policy-iteration-one-step", "took the policy for optimal after one improvement")

_LOOP = (
    "The policy may stay in the same state, so $v = b + \\gamma\\, p\\, v$, where $p$ is the "
    "chance of staying and $b$ is the rest of the backup. That gives $v = b/(1 - \\gamma\\, p)$."
)
_UNCHANGED = "A state keeps its value if the policy has changed nowhere that it leads."
_TEST = (
    "An improved policy is at least as good as the old one. It is optimal only if it is greedy "
    "for its own values too, so look ahead once more."
)


def _ahead(mdp: MDP, policy: Policy, state: str) -> set[str]:
    """The other states, less terminal ones, to which the policy may lead in one step."""
    outcomes = (o for action in policy[state] for o in mdp.transitions[state][action])
    return {o.state for o in outcomes if o.state != state and o.state in policy}


def policy_order(mdp: MDP, policy: Policy) -> list[str] | None:
    """Each state after all others that the policy leads to, if its only loops are on one state."""
    ahead = {state: _ahead(mdp, policy, state) for state in mdp.transitions}
    order: list[str] = []
    while ready := [s for s, later in ahead.items() if s not in order and later.issubset(order)]:
        order += ready
    return order if len(order) == len(ahead) else None


def policy_stay_chance(mdp: MDP, policy: Policy, state: str) -> Rational:
    """The chance that the policy leads straight back to the state."""
    return sum((p * stay_chance(mdp, state, a) for a, p in policy[state].items()), Rational(0))


def by_substitution(mdp: MDP, gamma: Name, policy: Policy) -> list[str] | None:
    """The order in which the policy's values follow from each other, if there is one."""
    is_stuck = gamma.value == ONE and any(policy_stay_chance(mdp, policy, s) == 1 for s in policy)
    return None if is_stuck else policy_order(mdp, policy)


def require_ending(mdp: MDP, gamma: Name, policy: Policy, letter: str) -> None:
    if gamma.value == ONE and (loops := MarkovChain(mdp, policy).loops):
        raise InputError(
            f"with gamma = 1, the equations for {letter} have no single solution: that policy "
            f"never reaches a terminal state from {next(iter(loops))}. {ANY_MDP}"
        )


def policy_values(
    sheet: Sheet,
    mdp: MDP,
    gamma: Name,
    policy: Policy,
    letter: str,
    kept: Mapping[str, Name] | None = None,
) -> dict[str, Name]:
    """The policy's exact values: one by one where that can be done, and else as a system.

    `kept` has an earlier policy's value of each state where the two act alike.
    """
    order = by_substitution(mdp, gamma, policy)
    if order is None:
        if sheet.is_key:
            require_ending(mdp, gamma, policy, letter)
        return evaluate_policy(sheet, mdp, gamma, policy, letter)
    v: dict[str, Name] = {}
    backup = Backup(mdp, gamma, v)
    backward = f"Find ${tex(Name(letter))}$ backward, so that each state uses values already found."
    same: set[str] = set()
    for state in order:
        is_same = kept and state in kept and _ahead(mdp, policy, state) <= same
        same |= {state} if is_same else set()
        if value := sheet.kept(f"{letter}({state})"):
            v[state] = value
            continue
        (formula, slips), why = backup.policy(state, policy), backward
        if stay := policy_stay_chance(mdp, policy, state):
            formula, slips, why = formula / (1 - times(stay, gamma)), {ONE_ROUND: formula}, _LOOP
        if kept and is_same:
            formula, why = kept[state], _UNCHANGED
        also = partial(_recomputed, mdp, gamma, policy, state) if same else None
        v[state] = sheet.step(f"{letter}({state})", formula, slips, STATE_RULE, why, also=also)
    return {state: v[state] for state in mdp.transitions}


def improve(
    sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy, v: Mapping[str, Name], first: str
) -> Policy:
    """From the values of pi_0 to pi_1, beginning with the state `first`."""
    backup, best = Backup(mdp, gamma, v), {}
    for state in dict.fromkeys([first, *mdp.states]):
        q = action_values(sheet, backup, state, "q_pi0")
        best[state] = best_actions(sheet, mdp, state, q, "pi_1")
    return improved(policy, best)


def check_optimality(
    sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy, v: Mapping[str, Name]
) -> None:
    """Record whether pi_1, which has these values, is optimal."""
    backup = Backup(mdp, gamma, v)
    tests = [
        op(">", sheet.step(f"q_pi1({s},{a})", *backup.action(s, a), why=_TEST), v[s])
        for s, row in mdp.transitions.items()
        for a in row
        if a not in policy[s]
    ]
    if better := next(filter(sheet.holds, tests), None):
        why = f"Here ${tex(better)}$, so a further improvement would change the policy."
        sheet.choose("optimal", "no", {ONE_STEP: "yes"}, why, better)
        return
    if sheet.is_key:
        confirm_optimal(mdp, evaluate(gamma).number, policy)
    why = "No action is worth more than its state, so the Bellman optimality equation holds."
    sheet.choose("optimal", "yes", why=why)


def policy_iteration(sheet: Sheet, mdp: MDP, gamma: Name, policy: Policy) -> None:
    """Record v_pi0, pi_1, v_pi1, pi_2... until the policy is stable, and then pi_* and v_*.

    pi_1 is evaluated even where it is pi_0, so that every run has the same first steps.
    """
    seen, kept = [], dict[str, Name]()
    for n in count():
        v = policy_values(sheet, mdp, gamma, policy, f"v_pi{n}", kept)
        new = improved(policy, greedy(sheet, mdp, gamma, v, f"pi_{n + 1}", f"q_pi{n}"))
        if n and new == policy:
            break
        if new in seen:  # only a slip can cause this
            raise Undefined("the policies go round in a circle")
        seen += [new] if n > 1 else []
        kept = {s: v[s] for s in v if new[s] == policy[s]}
        policy = new
    if sheet.is_key:
        confirm_optimal(mdp, evaluate(gamma).number, policy)
    why = (
        rf"The policy is stable: $\pi_{{{n + 1}}} = \pi_{{{n}}}$. It is greedy for its own values."
    )
    last = {s: sheet.choose(f"pi_*({s})", next(iter(policy[s])), why=why) for s in mdp.states}
    if deterministic(last) != policy:  # a student's own last policy
        policy_values(sheet, mdp, gamma, deterministic(last), "v_*")
        return
    why = "The last evaluation has already found them."
    for state in mdp.states:
        also = partial(_recomputed, mdp, gamma, policy, state)
        sheet.step(f"v_*({state})", v[state], why=why, also=also)


def _recomputed(mdp: MDP, gamma: Name, policy: Policy, state: str) -> Expr:
    """The state's value, computed without reusing any value of an earlier policy."""
    return policy_values(Sheet(Changes()), mdp, gamma, policy, "v")[state]
