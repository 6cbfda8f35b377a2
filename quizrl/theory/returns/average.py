"""The average reward and differential values (Sutton and Barto, section 10.3).

The values are those of equation 10.13, whose mean under the stationary distribution is 0.
"""

from collections.abc import Mapping

from quizrl.errors import InputError
from quizrl.mdp.chains import MarkovChain, expected
from quizrl.mdp.model import MDP, Policy
from quizrl.notation.tree import ONE, ZERO, Expr, Name, Rational, lift, mean, times, total
from quizrl.theory.bellman.backups import equation_of, state_names
from quizrl.theory.slips import NO_REWARD
from quizrl.worksheet import Formula, Rule, Sheet, Slip

Values = Mapping[str, Name]

OUTFLOW = Slip("outflow", "balanced a state against those it leads to, not those that lead to it")
STATES_ALIKE = Slip("states-alike", "weighted the states equally, not by the time spent in each")
AVERAGE_KEPT = Slip("average-kept", "did not take the average reward from the reward")

BALANCE = Rule("The stationary distribution", r"\mu(s') = \sum_s \mu(s)\, p(s' \mid s)")
AVERAGE = Rule("The average reward", r"r(\pi) = \sum_s \mu(s)\, E[R_{t+1} \mid S_t = s]")
DIFFERENTIAL = Rule(
    "A differential value", r"v_\pi(s) = E[R_{t+1} - r(\pi) + v_\pi(S_{t+1}) \mid S_t = s]"
)


def single_loop(mdp: MDP, policy: Policy) -> MarkovChain:
    """The policy's chain, which must have one average reward wherever it starts."""
    chain = MarkovChain(mdp, policy)
    if any(t in mdp.terminal for row in chain.P.values() for t in row):
        raise InputError(
            "policy: it can end the task, but an average reward needs one that goes on"
        )
    if len(chain.loops) > 1:
        first, second, *_ = chain.loops
        raise InputError(
            f"policy: {first} and {second} never lead to each other, so the long run depends on "
            "the start. Give each part as an MDP of its own"
        )
    return chain


def _weighted(chances: Mapping[str, Rational], values: Values) -> Expr:
    return total(times(p, values[s]) for s, p in chances.items() if p and s in values)


def _implied(chain: MarkovChain) -> str:
    """A state whose equation follows from all the others'."""
    return max(next(iter(chain.loops.values())).shares, key=lambda s: len(chain.P[s]))


def stationary(sheet: Sheet, mdp: MDP, chain: MarkovChain) -> Values:
    mu, equations = state_names(mdp, "mu"), []
    [(shares, _)] = chain.loops.values()
    why = "One state's equation follows from the others. In its place, the shares add up to $1$."
    for s in mu:
        if s == _implied(chain):
            equations.append(sheet.equation("total share", total(mu.values()), ONE, why=why))
            continue
        inflow = _weighted({t: row.get(s, Rational(0)) for t, row in chain.P.items()}, mu)
        is_same = shares.get(s, 0) == expected(chain.P[s], shares)  # then it is no mistake
        slips = {} if is_same else {OUTFLOW: _weighted(chain.P[s], mu)}
        equations.append(sheet.equation(equation_of(mu[s]), mu[s], inflow, slips, BALANCE))
    return dict(zip(mu, sheet.solve([x.text for x in mu.values()], equations), strict=True))


def average_reward(sheet: Sheet, chain: MarkovChain, mu: Values) -> Name:
    is_even = len({x.value for x in mu.values()}) == 1
    slips = {} if is_even else {STATES_ALIKE: mean([lift(chain.R[s]) for s in mu])}
    return sheet.step("r(pi)", total(mu[s] * chain.R[s] for s in mu), slips, AVERAGE)


def _backup(reward: Rational, rate: Name, ahead: Expr) -> Formula:
    slips = {AVERAGE_KEPT: lift(reward) + ahead, NO_REWARD: ahead - rate}
    return lift(reward) - rate + ahead, {x: slips[x] for x in slips if reward or x != NO_REWARD}


def differential_values(
    sheet: Sheet, mdp: MDP, chain: MarkovChain, mu: Values, rate: Name
) -> Values:
    v, equations = state_names(mdp, "v_pi"), []
    why = r"One equation is again not needed. In its place, the values average $0$ under $\mu$."
    for s in v:
        if s == _implied(chain):
            centre = total(mu[t] * v[t] for t in v)
            equations.append(sheet.equation("mean value", ZERO, centre, why=why))
            continue
        backup = _backup(chain.R[s], rate, _weighted(chain.P[s], v))
        equations.append(sheet.equation(equation_of(v[s]), v[s], *backup, DIFFERENTIAL))
    return dict(zip(v, sheet.solve([x.text for x in v.values()], equations), strict=True))


def differential_action_value(
    sheet: Sheet, mdp: MDP, state: str, action: str, rate: Name, v: Values
) -> Name:
    outcomes = mdp.transitions[state][action]
    if any(o.state in mdp.terminal for o in outcomes):
        raise InputError("action: it can end the task, so it has no differential value")
    ahead = total(times(o.probability, v[o.state]) for o in outcomes)
    why = "Take the action's expected reward, less the average, and add the value of what follows."
    return sheet.step(
        f"q_pi({state},{action})", *_backup(mdp.mean_reward(state, action), rate, ahead), why=why
    )
