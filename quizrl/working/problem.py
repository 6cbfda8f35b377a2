"""The problem that a working sets up: the returns of a sequence of rewards."""

import re
from collections.abc import Iterable

from quizrl.notation.tree import ZERO, Expr, Name, Num, Op, Rational
from quizrl.theory.returns import returns
from quizrl.theory.rewards import MAX_REWARDS, Rewards
from quizrl.worksheet import Sheet, Worksheet

GAMMA = Name("gamma")

_INDEX = re.compile(r"[GR][_{(\[ ]*([0-9]{1,3})\b")
_NEAR_MISS = re.compile(r"[GgRr][_{(\[ ]*(-?[0-9]+|[A-Za-z])[})\]]*|G|(?i:return|answer|total)")
_TIME = re.compile(r"(?<=[GR])(?:_?[{(]\s*t\s*(?:\+\s*([0-9]))?\s*[})]|_t\b|t\b)")
_TERMS_AHEAD = 8  # of a series that ends in dots


class Returns:
    def __init__(self, rewards: Rewards, gamma: Rational | None, latest: int) -> None:
        discount = GAMMA if gamma is None else Sheet.given("gamma", gamma)
        self.rewards = rewards
        self.worksheet = Worksheet(lambda sheet: returns(sheet, rewards, discount, latest))
        last = max(latest, len(rewards.prefix)) + len(rewards.cycle) * bool(rewards.cycle)
        count = last if rewards.cycle else len(rewards.prefix)
        self.values: dict[str, Expr] = {f"R_{t + 1}": Num(rewards.at(t)) for t in range(count)}
        for step in self.worksheet.steps.values():
            assert isinstance(step.value, Expr)
            self.values[step.name] = step.value

    def terms(self, gamma: Rational) -> list[Rational]:
        """Discounted rewards, which a sum may show rounded."""
        return [gamma**k * self.rewards.at(t) for t in range(12) for k in range(1, t + 1)]

    def misnamed(self, name: str) -> str:
        """Why a name that looks like one of the problem's is not, if it does look like one."""
        if not _NEAR_MISS.fullmatch(name):
            return ""
        last = len(self.rewards.prefix)
        if self.rewards.cycle:
            return f"{name} is not in this problem: write R1, R2... or G0 to G{MAX_REWARDS}"
        return f"{name} is not in this problem: it has R1 to R{last} and G0 to G{last}"

    def completed(self, subject: str, series: Expr) -> Expr:
        """`R1 + gamma*R2 + ...` for G0, with the rest of the return in place of the dots."""
        if isinstance(series, Op) and series.head == "..." and subject in self.worksheet.steps:
            count = len(series.args)
            later = f"G_{int(subject[2:]) + count}"
            if later in self.values or not self.rewards.cycle:
                return Op("+", (*series.args, GAMMA**count * self.values.get(later, ZERO)))
        return series


def latest_time(lines: Iterable[str]) -> int:
    """How far into an endless task a working looks."""
    text = "\n".join(lines)
    latest = max(map(int, _INDEX.findall(text)), default=0)
    return min(latest + _TERMS_AHEAD * ("+" in text), MAX_REWARDS)


def at_time(statement: str, t: int) -> str:
    """A general rule such as `G_t = R_{t+1} + ...` at one time, at the same offsets."""
    return _TIME.sub(lambda found: str(t + int(found[1] or 0)).ljust(len(found[0])), statement)
