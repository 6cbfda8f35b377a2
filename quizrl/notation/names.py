"""Names: their many spellings, and the scope of those that a question declares."""

import re
import unicodedata
from collections.abc import Iterable
from copy import copy
from functools import lru_cache

from quizrl.notation.symbols import symbol
from quizrl.notation.tree import Name
from quizrl.notation.vocabulary import CONSTANTS, FUNCTIONS, SIGNS

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ",
    "eta": "η", "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "chi": "χ", "psi": "ψ",
    "omega": "ω", "Gamma": "Γ", "Delta": "Δ", "Omega": "Ω",
}  # fmt: skip

_PLAIN = str.maketrans(
    {letter: word for word, letter in GREEK.items()}
    | {"[": "(", "]": ")", ";": ","}
    | dict.fromkeys("_^{}\\ \t")
)
_SYNONYMS = {"varepsilon": "epsilon", "eps": "epsilon", "varphi": "phi", "star": "*", "ast": "*"}
_SYNONYM = re.compile(rf"(?<![A-Za-z])({'|'.join(_SYNONYMS)})(?![A-Za-z])")
_EARLY_PRIME = re.compile(r"(?<!')('++)(\w+)(?=\(|$)")  # Q'1 is Q1'


@lru_cache(maxsize=4096)
def canonical(text: str) -> str:
    """One spelling for `R1`, `R_1`, `R_{1}` and `R₁`, or for `gamma`, `γ` and `\\gamma`."""
    if text.isascii() and text.isalnum():
        return _SYNONYMS.get(text, text)
    text = _SYNONYM.sub(lambda found: _SYNONYMS[found[1]], unicodedata.normalize("NFKC", text))
    return _EARLY_PRIME.sub(r"\2\1", text.translate(_PLAIN))


def plain_symbol(text: str) -> str:
    """The name as an identifier, for programs: `q_pi(A,left)` is `q_A_left`."""
    name = symbol(text)
    if not name.arguments:
        return text
    kept = {"pi": [], "": [], "*": ["star"]}.get(name.subscript, [name.subscript])
    return re.sub(r"\W", "_", "_".join([name.stem, *kept, *name.arguments]))


def _short_forms(text: str) -> list[str]:
    """What people write for a name with arguments: `v(A)` and `v_A` for `v_pi(A)`."""
    if text.isalpha():
        return []
    name = symbol(text)
    if not name.arguments:
        return [f"{name.stem}({name.time})"] if name.stem in ("G", "R") and name.time else []
    listed, letter = ",".join(name.arguments), name.stem
    forms = [f"{letter}({listed})", letter + listed] if name.subscript in ("pi", "*", "") else []
    return [*forms, plain_symbol(text)]


def _stand_in(text: str) -> str:
    """What people write in haste: `y` for gamma, and `hall` for `v_pi(hall)`."""
    if text == "gamma":
        return "y"
    name = symbol(text)
    state = name.arguments[0] if name.stem in ("v", "V") and len(name.arguments) == 1 else ""
    is_taken = any(state in words for words in (FUNCTIONS, CONSTANTS, SIGNS))
    return "" if is_taken else state


class Scope:
    """The names that a text may use. A spelling that fits two of them finds neither."""

    def __init__(self, names: Iterable[Name] = (), any_case: bool = False) -> None:
        self.any_case = any_case
        self.names: dict[str, Name] = {}
        self._loose: dict[str, Name | None] = {}
        self._stand_ins: dict[str, dict[str, tuple[str, Name]]] = {}
        for name in names:
            self.add(name)

    def add(self, name: Name) -> None:
        self.names[canonical(name.text)] = name
        initial = [name.text[0]] if self.any_case and name.text in ("gamma", "delta") else []
        for form in map(self._loosen, (name.text, *_short_forms(name.text), *initial)):
            other = self._loose.get(form, name)
            self._loose[form] = name if other and other.text == name.text else None
        if self.any_case and (short := _stand_in(name.text)):
            self._stand_ins.setdefault(short.casefold(), {})[name.text] = short, name

    def with_names(self, names: Iterable[Name]) -> "Scope":
        """A copy that has these names too, unless it has them already."""
        scope = copy(self)
        scope.names = {canonical(name.text): name for name in names} | self.names
        return scope

    def find(self, spelling: str) -> Name | None:
        plain = canonical(spelling)
        name = self.names.get(plain) or self._loose.get(
            plain.casefold() if self.any_case else plain
        )
        if name or spelling.casefold() not in self._stand_ins:
            return name
        (short, name), *others = self._stand_ins[spelling.casefold()].values()
        return name if short == spelling and not others else None

    def _loosen(self, spelling: str) -> str:
        return canonical(spelling).casefold() if self.any_case else canonical(spelling)
