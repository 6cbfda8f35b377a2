"""A user's MDP with its discount and policy, the limits on its size, and its exact solution."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from pathlib import Path
from typing import Any

from quizrl.errors import InputError
from quizrl.files import YamlDocument
from quizrl.mdp.file import needs_numbers, open_any
from quizrl.mdp.letters import PosedLetters
from quizrl.mdp.model import MDP, LetteredMDP, Policy, outcome_count
from quizrl.mdp.planning import OnProgress, Plan, evaluated, optimal, silent
from quizrl.mdp.policy_file import named_policy
from quizrl.mdp.regions import SolvedRegion, in_gamma, in_reward
from quizrl.notation.inputs import plain, read, read_number
from quizrl.notation.tree import Name, Rational
from quizrl.worksheet import Sheet

# The most states, by the symbol and by whether a policy is given.
MAX_STATES = {
    ("", True): 1200, ("", False): 1200,
    ("gamma", True): 225, ("gamma", False): 100,
    ("reward", True): 225, ("reward", False): 225,
}  # fmt: skip
MAX_DIGITS = 8  # in the common denominator of the probabilities, at the most states


@dataclass(frozen=True)
class PosedMDP:
    mdp: MDP
    gamma: Rational | None
    policy: Policy | None  # with none, the optimal one is wanted
    policy_name: str = ""
    tell: OnProgress = silent

    @property
    def symbol(self) -> str:
        """The name of the symbol in the values, or "" if they are numbers."""
        return "gamma" if self.gamma is None else self.mdp.unknown.name if self.mdp.unknown else ""

    @property
    def outcomes(self) -> int:
        return outcome_count(self.mdp.transitions)

    @property
    def discount(self) -> Rational:
        """Gamma as a number. Raises `InputError` if it or a reward is a symbol."""
        self.require_numbers()
        assert self.gamma is not None
        return self.gamma

    def require_numbers(self) -> None:
        if self.symbol:
            remedy = f"Give one, as in {self.symbol}={0.9 if self.gamma is None else -0.04}."
            raise InputError(f"this needs a number for {self.symbol}. {remedy}")

    def gamma_on(self, sheet: Sheet) -> Name:
        """Gamma for formulas: a symbol, or a given of the sheet."""
        return Name("gamma") if self.gamma is None else sheet.given("gamma", self.gamma)

    @cached_property
    def plan(self) -> Plan:
        if self.policy:
            return evaluated(self.mdp, self.discount, self.policy)
        return optimal(self.mdp, self.discount, self.tell)

    @cached_property
    def regions(self) -> list[SolvedRegion]:
        if self.gamma is None:
            return in_gamma(self.mdp, self.policy, self.tell)
        return in_reward(self.mdp, self.gamma, self.policy, self.tell)

    @property
    def exceeded_limit(self) -> str:
        """A sentence on the limit of size that the MDP exceeds, or "" if it exceeds none."""
        kind = "gamma" if self.gamma is None else "reward" if self.symbol else ""
        most, count = MAX_STATES[kind, bool(self.policy)], len(self.mdp.transitions)
        what = f"for {self.symbol} as a symbol" if kind else "for an exact solution"
        if count > most:
            remedy = f" Give {self.symbol} a number." if kind else ""
            return f"the MDP has {count:,} states, and the most {what} is {most:,}.{remedy}"
        if count * (digits := self._digits()) > most * MAX_DIGITS:
            return (
                f"gamma and the probabilities need {digits:,} digits, and with {count:,} states "
                f"the most {what} is {most * MAX_DIGITS // count:,}. Use fewer decimals."
            )
        return ""

    def _digits(self) -> int:
        """The digits of the probabilities' common denominator: a state's, if gamma is a number."""
        shares = self.policy or {}
        rows = [
            {int(o.probability.q) for outcomes in row.values() for o in outcomes}
            | {int(share.q) for share in shares.get(state, {}).values()}
            for state, row in self.mdp.transitions.items()
        ]
        if self.gamma is None:
            bits = lcm(*set().union(*rows)).bit_length()
        else:
            bits = sum(lcm(*row).bit_length() for row in rows) // len(rows)
            bits += self.gamma.q.bit_length()
        return bits * 3 // 10


def read_problem(
    source: Any,
    gamma: object = None,
    policy: object = None,
    values: Mapping[str, object] | None = None,
    tell: OnProgress = silent,
) -> PosedMDP:
    """The MDP of a file, text or table, with at most one symbol. `values` are for its letters."""
    return in_one_symbol(pose(source, gamma, policy, values, tell))


def pose(
    source: Any,
    gamma: object = None,
    policy: object = None,
    values: Mapping[str, object] | None = None,
    tell: OnProgress = silent,
) -> PosedMDP | PosedLetters:
    """As `read_problem`, but any letters may be left without a value."""
    source = source if isinstance(source, Path | YamlDocument) else plain(source)
    found = open_any(source, values=plain(values or {}))
    mdp = found.outline if isinstance(found, LetteredMDP) else found
    is_symbolic = str(gamma).strip().casefold() in ("symbolic", "gamma", "γ")
    if gamma is None or is_symbolic:
        discount = None if is_symbolic else mdp.gamma
    else:
        discount = read("gamma", read_number, gamma, "[0,1]")
    chosen = None if policy is None else named_policy(plain(policy), mdp)
    name = policy.strip() if isinstance(policy, str) and not set(policy) & set(":[") else ""
    if discount is None and mdp.unknown:
        found = LetteredMDP(mdp.arrows(), (mdp.unknown.name,), mdp)
    problem: PosedMDP | PosedLetters = PosedMDP(mdp, discount, chosen, name, tell)
    if isinstance(found, LetteredMDP):
        problem = PosedLetters(found, discount, chosen or mdp.only_policy(), name)
        if problem.exceeded_limit and mdp.unknown:
            in_one_symbol(problem)
    if problem.exceeded_limit:
        raise InputError(problem.exceeded_limit)
    return problem


def in_one_symbol(problem: PosedMDP | PosedLetters) -> PosedMDP:
    """Raises `InputError` for an MDP in letters, and says which need numbers."""
    if isinstance(problem, PosedMDP):
        return problem
    if reward := problem.mdp.outline.unknown:
        remedy = "Give one, as in gamma=0.9."
        raise InputError(f"gamma and {reward.name} cannot both be symbols. {remedy}")
    raise needs_numbers(problem.mdp)
