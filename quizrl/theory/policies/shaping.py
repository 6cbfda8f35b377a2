"""Changes to the rewards, and what they do to the optimal policy (Ng, Harada and Russell, 1999)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from quizrl.errors import InputError, unknown
from quizrl.mdp.chains import NOTHING, Vector
from quizrl.mdp.model import MDP, Successor
from quizrl.notation.tree import ONE, Expr, Name, Rational, lift, times, total
from quizrl.theory.bandits.estimates import greatest
from quizrl.theory.slips import NO_DISCOUNT
from quizrl.worksheet import Rule, Sheet, Slip

POTENTIAL_REVERSED = Slip("potential-reversed", "took the next potential from the present one")
POTENTIAL_ADDED = Slip("potential-added", "added the state's potential to its value")
NO_FACTOR = Slip("no-factor", "left out the factor on the rewards")
POLICY_KEPT = Slip("policy-kept", "took a constant added to the rewards to keep the best action")

SHAPING = Rule("The shaped reward", r"r' = c\, r + \gamma\, \phi(s') - \phi(s)")
TELESCOPE = Rule(
    "Along any path the potentials cancel, all but the first", r"q'(s, a) = c\, q_*(s, a) - \phi(s)"
)


@dataclass(frozen=True)
class Shaping:
    """Each reward r becomes `scale * r + shift + gamma * potential(s') - potential(s)`."""

    mdp: MDP
    gamma: Rational
    potential: Vector  # 0 where it is left out
    scale: Rational = ONE.value
    shift: Rational = NOTHING

    def __post_init__(self) -> None:
        for state, value in self.potential.items():
            if state not in (*self.mdp.states, *self.mdp.terminal):
                raise InputError(f"potential: {unknown('state', state, self.mdp.states)}")
            if value and state in self.mdp.terminal:
                raise InputError(f"potential: it must be 0 in the terminal state {state}")

    def at(self, state: str) -> Rational:
        return self.potential.get(state, NOTHING)

    @property
    def changed(self) -> MDP:
        def paid(state: str, o: Successor) -> Successor:
            bonus = self.shift + self.gamma * self.at(o.state) - self.at(state)
            return o._replace(reward=self.scale * o.reward + bonus)

        rows = self.mdp.transitions.items()
        new = {s: {a: tuple(paid(s, o) for o in xs) for a, xs in row.items()} for s, row in rows}
        return replace(self.mdp, transitions=new)


def shaped_reward(sheet: Sheet, shaping: Shaping, gamma: Name, state: str, action: str) -> Name:
    """The expected reward of an action after shaping, with no shift."""
    outcomes, here = shaping.mdp.transitions[state][action], shaping.at(state)
    reward = lift(shaping.mdp.mean_reward(state, action))
    ahead = total(times(o.probability, shaping.at(o.state)) for o in outcomes)
    scaled = times(shaping.scale, reward)
    slips = {
        POTENTIAL_REVERSED: scaled + here - gamma * ahead,
        NO_FACTOR: reward + gamma * ahead - here,
    }
    if any(shaping.at(o.state) for o in outcomes):
        slips[NO_DISCOUNT] = scaled + ahead - here
    return sheet.step(f"r'({state},{action})", scaled + gamma * ahead - here, slips, SHAPING)


def shaped_action_values(
    sheet: Sheet, shaping: Shaping, state: str, q: Mapping[str, Expr]
) -> dict[str, Name]:
    """The optimal action values after shaping, from those before it."""
    here, values = shaping.at(state), {}
    for action, old in q.items():
        scaled = times(shaping.scale, old)
        slips = {POTENTIAL_ADDED: scaled + here, NO_FACTOR: old - here}
        values[action] = sheet.step(f"q'({state},{action})", scaled - here, slips, TELESCOPE)
    return values


def best_actions(
    sheet: Sheet,
    state: str,
    q: Mapping[str, Name],
    shaped: Mapping[str, Name],
    shifted: Mapping[str, Name],
) -> None:
    why = "A positive factor and a potential keep the order of a state's actions."
    sheet.argmax(f"pi'({state})", shaped, why=why)
    why = "A constant is paid once a step, so it can favour a longer or a shorter way to the end."
    slips = {} if greatest(q) == greatest(shifted) else {POLICY_KEPT: q}
    sheet.argmax(f"pi_k({state})", shifted, slips, why=why)
