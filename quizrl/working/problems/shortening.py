"""Names that leave out what the heading above them says: V(A) for V_first(A), or G2 for G_2(1)."""

from collections.abc import Collection, Mapping

from quizrl.notation.names import GREEK, canonical, name_parts
from quizrl.working.headings import Place


class Shortenings:
    def __init__(self, steps: Collection[str], parts: Mapping[str, Collection[str]]) -> None:
        """`parts` has the steps that each lettered part asks for."""
        self._parts = parts
        self._full: dict[str, dict[str, str]] = {}  # by the short spelling, and what it leaves out
        self._sure: dict[str, str] = {}  # Q(up), where every Q is of one state
        pieces = {name: name_parts(name) for name in steps}
        self._steps = steps
        policies = {x: index for x, (letter, index, _) in pieces.items() if letter in ("v", "q")}
        asked = {part: {policies.get(x) for x in names} for part, names in parts.items()}
        self._policy = {part: xs.pop() for part, xs in asked.items() if len(xs) == 1}
        states = {args[0] for _, _, args in pieces.values() if len(args) == 2}
        for name, (letter, index, args) in pieces.items():
            if args and index.isalpha() and len(index) > 2 and index not in GREEK:
                self._full.setdefault(canonical(f"{letter}({','.join(args)})"), {})[index] = name
            elif letter == "G" and len(args) == 1 and args[0].isdigit():
                self._full.setdefault(letter + index, {})[args[0]] = name
            elif len(args) == 2 and len(states) == 1 and not args[1].isdigit():
                self._sure[canonical(f"{letter}{index}({args[1]})")] = name

    def possible(self, spelling: str) -> list[str]:
        return list(self._full.get(canonical(spelling), {}).values())

    def meant(self, spelling: str, place: Place) -> str:
        """The step that a spelling stands for in this place, if that is sure."""
        if spelling not in self._full:
            return self._of_policy(spelling, place.part) or self._sure.get(spelling, "")
        full = self._full[spelling]
        if "(" not in spelling or place.part not in self._parts:
            return full.get(place.topic, "")
        asked = [name for name in full.values() if name in self._parts[place.part]]
        return asked[0] if len(asked) == 1 else ""

    def _of_policy(self, spelling: str, part: str) -> str:
        """v(A) is v_mu(A) in a part that asks for v_mu. There, no q(A,a) is sure to be pi's."""
        letter, rest = spelling[:1].lower(), spelling[1:]
        if not (letter in "vq" and rest.startswith("(") and (policy := self._policy.get(part))):
            return ""
        name = f"{letter}_{policy}{rest}"
        is_own = letter == "q" and f"q_pi{rest}" in self._steps
        return name if name in self._steps or is_own else ""
