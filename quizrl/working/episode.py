"""An episode that is stated reward by reward, as in `R1 = -1, R2 = 2, T = 2`."""

import re

from quizrl.notation.names import canonical
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.theory.returns.rewards import Rewards
from quizrl.working.statements import NUMBER

_STATED = re.compile(rf"\s*(T|R[_{{]*[0-9₀-₉]{{1,3}}\}}?)\s*=\s*({NUMBER})\s*")


class Episode:
    def __init__(self) -> None:
        self.stated: dict[str, Rational] = {}

    def take(self, statement: str) -> bool:
        """Whether it states a reward or T. Another value for one begins another episode."""
        if found := _STATED.fullmatch(statement):
            name, value = canonical(found[1]), read_rational(found[2])
            if self.stated.get(name, value) != value:
                self.stated = {}
            self.stated[name] = value
        return bool(found)

    def rewards(self) -> Rewards | None:
        """None until T and all of R1 to RT are stated."""
        names = [f"R{t}" for t in range(1, len(self.stated))]
        if names and self.stated.get("T") == len(names) and self.stated.keys() >= set(names):
            return Rewards(tuple(self.stated[name] for name in names))
        return None
