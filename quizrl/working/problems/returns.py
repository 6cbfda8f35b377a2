"""The returns of a sequence of rewards."""

import re
from functools import partial

from quizrl.notation.tree import ZERO, Expr, Name, Num, Op, Rational, valued
from quizrl.theory.returns.discounting import returns
from quizrl.theory.returns.rewards import MAX_REWARDS, Rewards
from quizrl.working.problems.problem import GAMMA, Problem
from quizrl.worksheet import Sheet, Worksheet

FIRST = ("R1", "R0")

_INDEX = re.compile(r"[GR][_{(\[ ]*([0-9]{1,3})\b")
_NEAR_MISS = re.compile(r"[GgRr][_{(\[ ]*(-?[0-9]+|[A-Za-z])[})\]]*|G|(?i:return|answer|total)")
_TIME = re.compile(r"(?<=[GR])(?:_?[{(]\s*t\s*(?:\+\s*([0-9]))?\s*[})]|_t\b|t\b)")
_TERMS_AHEAD = 8  # of a series that ends in dots


class Returns(Problem):
    def __init__(self, rewards: Rewards, gamma: Rational | None, first: str, text: str) -> None:
        """`text` is the working, which shows how far into an endless task to look."""
        discount = GAMMA if gamma is None else valued("gamma", gamma)
        ahead = _TERMS_AHEAD if "+" in text else 0
        latest = max(map(int, _INDEX.findall(text)), default=0) + ahead
        latest, offset = min(latest, MAX_REWARDS), int(first[1])
        solver = partial(returns, rewards=rewards, gamma=discount, latest=latest, first=offset)
        super().__init__(Worksheet(solver, Sheet.plain()))
        self.rewards, self.offset = rewards, offset
        count = len(rewards.prefix)
        count = max(latest, count) + len(rewards.cycle) if rewards.cycle else count
        self.values |= {f"R_{t + offset}": Num(rewards.at(t)) for t in range(count)}
        if gamma:
            self.terms = [gamma**k * rewards.at(t) for t in range(12) for k in range(1, t + 1)]
        self.alternatives = [("first", FIRST[offset])]

    def in_this_line(self, spelling: str) -> Name | None:
        """Where one reward comes for ever, every return is the same."""
        if spelling != "G" or not self.rewards.cycle:
            return None
        return Name("G_0") if len({*self.rewards.prefix, *self.rewards.cycle}) == 1 else None

    def misnamed(self, name: str) -> str:
        if not _NEAR_MISS.fullmatch(name):
            return ""
        first, last = self.offset, len(self.rewards.prefix)
        if self.rewards.cycle:
            return f"{name} is not in this problem: write R{first}... or G0 to G{MAX_REWARDS}"
        known = f"R{first} to R{last + first - 1} and G0 to G{last}"
        return f"{name} is not in this problem: it has {known}"

    def rewritten(self, subject: str, tree: Expr) -> Expr:
        """`R1 + gamma*R2 + ...` for G0, with the rest of the return in place of the dots."""
        if isinstance(tree, Op) and tree.head == "..." and subject in self.steps:
            count = len(tree.args)
            later = f"G_{int(subject[2:]) + count}"
            if later in self.values or not self.rewards.cycle:
                return Op("+", (*tree.args, GAMMA**count * self.values.get(later, ZERO)))
        return tree


def at_time(statement: str, t: int) -> str:
    """A general rule such as `G_t = R_{t+1} + ...` at one time, at the same offsets."""
    return _TIME.sub(lambda found: str(t + int(found[1] or 0)).ljust(len(found[0])), statement)
