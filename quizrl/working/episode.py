"""An episode that is stated reward by reward, as in `R1 = -1, R2 = 2, T = 2`."""

import re

from quizrl.notation.names import canonical
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.theory.returns.rewards import Rewards
from quizrl.working.statements import NUMBER

_STATED = re.compile(rf"\s*(T|R[_{{]*[0-9₀-₉]{{1,3}}\}}?)\s*=\s*({NUMBER})\s*")
_TAIL = re.compile(rf"\b(?:then|followed by) ({NUMBER})(?:'?s)? (?:for ?ever|from then on)")


class Episode:
    def __init__(self) -> None:
        self.stated: dict[str, Rational] = {}
        self.tail: Rational | None = None  # the reward for ever after those

    def take(self, statement: str, line: str) -> bool:
        """Whether it states a reward or T. Another value for one begins another episode."""
        if found := _STATED.fullmatch(statement):
            name, value = canonical(found[1]), read_rational(found[2])
            if self.stated.get(name, value) != value:
                self.stated, self.tail = {}, None
            self.stated[name] = value
            after = line[len(statement.rstrip()) :].lstrip(", ").removeprefix("and ")
            if tail := _TAIL.match(after):
                self.tail = read_rational(tail[1])
        return bool(found)

    def rewards(self) -> Rewards | None:
        """None until R1 to RT are stated, with T or with what follows for ever."""
        count = len(self.stated.keys() - {"T"})
        rewards = tuple(self.stated[x] for t in range(count) if (x := f"R{t + 1}") in self.stated)
        if count and len(rewards) == count:
            if self.stated.get("T") == count:
                return Rewards(rewards)
            if self.tail is not None and "T" not in self.stated:
                return Rewards(rewards, (self.tail,))
        return None
