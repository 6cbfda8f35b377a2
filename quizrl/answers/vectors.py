"""The kinds `vector`, `matrix` and `set`, which are compared entry by entry."""

import re
from dataclasses import dataclass, replace

from quizrl.answers.expressions import counterexample, domains_in, match_formula
from quizrl.answers.formula_kind import FormulaKind
from quizrl.answers.text.chains import last_member
from quizrl.answers.text.grids import Grid, layouts
from quizrl.answers.verdicts import Fit, Judgement, Match, Response
from quizrl.notation.evaluate import Evaluator, Undefined
from quizrl.notation.tokens import Token, Unreadable, overwrite
from quizrl.notation.tree import Expr, Op

_SPELLINGS = [
    (re.compile(pattern), sign)
    for pattern, sign in {
        r"\\begin\{[pbB]?(small)?matrix\}|\\begin\{array\}\{[lcr]*\}": "[",
        r"(\\\\\s*)?\\end\{([pbB]?(small)?matrix|array)\}": "]",
        r"\\\\": ";",
        r"&|\band\b": ",",
        r"\b(array|[Mm]atrix|[Vv]ector|set|FiniteSet|c)(?=\s*\()": "",
        r"⟨|\\langle|^<": "(",
        r"⟩|\\rangle|>$": ")",
    }.items()
]
_TRANSPOSED = re.compile(r"(?<=[)\]])\s*(\^\s*\{?\s*(T|\\top|\\intercal|⊤)\s*\}?|ᵀ|'|\.T)$")
_EMPTY = re.compile(
    r"\s*(\\?\{\s*\\?\}|∅|\\emptyset|\\varnothing|set\(\)|(the )?empty( set)?|none)"
)
_PLUS_MINUS = re.compile(r"\+/?-")
_ROOTS = re.compile(r"\bor\b(?=\s*[^\W\d]\w{0,20}\s*=)")
_SAME = "every entry matches the key"


def _entries(tree: Expr) -> tuple[Expr, ...]:
    assert isinstance(tree, Op)
    return tree.args


@dataclass(frozen=True, kw_only=True)
class _Collection(FormulaKind):
    def grids(self, text: str) -> list[list[list[Expr]]]:
        """Each fair reading, as rows of entries."""
        for pattern, sign in _SPELLINGS:
            text = overwrite(pattern, sign, text)
        text, is_transposed = _TRANSPOSED.subn("", text)
        grids = []
        for layout in layouts(self.tokens(text), text):
            try:
                grids += self.evaluated(layout)
            except Unreadable:
                if not grids:
                    raise
        if is_transposed:
            return [[list(column) for column in zip(*grid, strict=False)] for grid in grids]
        return grids

    def evaluated(self, layout: Grid) -> list[list[list[Expr]]]:
        cells = [[self.values(last_member(cell)) for cell in row] for row in layout]
        picks = (0, -1) if any(cell[1:] for row in cells for cell in row) else (0,)
        return [[[cell[pick] for cell in row] for row in cells] for pick in picks]

    def judge(self, key: Expr, response: Response[Expr]) -> Judgement:
        """Where commas may be decimal ones, only the readings of the key's size are judged."""
        fitting = tuple(x for x in response.readings if _shape(x) == _shape(key))
        if fitting and not response.hedged:
            response = replace(response, readings=fitting)
        return super().judge(key, response)

    def match_entry(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        try:
            return match_formula(key, answer, self.variables, evaluate)
        except Undefined as why:
            return Match(Fit.WRONG, str(why))

    def match_all(self, pairs: dict[str, tuple[Expr, Expr]], evaluate: Evaluator) -> Match:
        matches = {place: self.match_entry(*pair, evaluate) for place, pair in pairs.items()}
        place = min(matches, key=lambda place: matches[place].fit)
        (fit, reason, _), pair = matches[place], pairs[place]
        example = fit == Fit.WRONG and counterexample(*pair, domains_in(self.variables, *pair))
        if example:
            return Match(fit, f"{place}: {example}", f"{place}: {reason}")
        return Match(fit, _SAME if fit >= Fit.ROUNDED else f"{place}: {reason}")

    def export(self, value: Expr) -> str:
        if isinstance(value, Op) and value.head in ("[]", "{}"):
            return value.head[0] + ", ".join(map(self.export, value.args)) + value.head[1]
        return super().export(value)


def _shape(tree: Expr) -> list[int]:
    return [len(x.args) if isinstance(x, Op) and x.head == "[]" else 0 for x in _entries(tree)]


def _flat(grids: list[list[list[Expr]]], head: str) -> list[Expr]:
    """Those readings that are one row or one column."""
    lines = [g for g in grids if len(g) == 1 or all(len(row) == 1 for row in g)]
    if not lines:
        raise Unreadable("give one list of entries, such as [1, 2, 3]")
    return _distinct([Op(head, tuple(x for row in grid for x in row)) for grid in lines])


def _distinct(trees: list[Expr]) -> list[Expr]:
    return list(dict.fromkeys(trees)) if trees[1:] else trees


@dataclass(frozen=True, kw_only=True)
class Vector(_Collection):
    name = "vector"

    def readings(self, text: str) -> list[Expr]:
        return _flat(self.grids(text), "[]")

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        wanted, given = _entries(key), _entries(answer)
        if len(wanted) != len(given):
            return Match(Fit.WRONG, f"it has {len(given)} entries, not {len(wanted)}")
        pairs = enumerate(zip(wanted, given, strict=True), start=1)
        return self.match_all({f"entry {i}": pair for i, pair in pairs}, evaluate)


@dataclass(frozen=True, kw_only=True)
class Matrix(_Collection):
    name = "matrix"

    def readings(self, text: str) -> list[Expr]:
        grids = self.grids(text)
        return _distinct([Op("[]", tuple(Op("[]", tuple(r)) for r in g)) for g in grids])

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        if _shape(key) != _shape(answer):
            rows, columns = len(_shape(key)), _shape(key)[0]
            if _shape(answer) == [rows * columns]:
                return Match(Fit.UNSURE, "its rows are not marked: write [[1, 2], [3, 4]]")
            return Match(Fit.WRONG, f"it is not {rows} by {columns}")
        pairs = {
            f"row {i + 1}, column {j + 1}": (entry, _entries(_entries(answer)[i])[j])
            for i, row in enumerate(_entries(key))
            for j, entry in enumerate(_entries(row))
        }
        return self.match_all(pairs, evaluate)


@dataclass(frozen=True, kw_only=True)
class Set(_Collection):
    name = "set"

    def cleaned(self, text: str) -> str:
        """`x = 2 or x = 3` lists members, and is no hedge."""
        return overwrite(_ROOTS, ",", super().cleaned(text))

    def readings(self, text: str) -> list[Expr]:
        if _EMPTY.fullmatch(text):
            return [Op("{}")]
        return _flat(self.grids(overwrite(_PLUS_MINUS, "±", text)), "{}")

    def evaluated(self, layout: Grid) -> list[list[list[Expr]]]:
        if len(layout) > 1 and any(len(row) > 1 for row in layout):
            return super().evaluated(layout)
        return super().evaluated([[x for row in layout for cell in row for x in _both_signs(cell)]])

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        wanted, given = _entries(key), _entries(answer)
        evaluate.spend(60 * len(wanted) * len(given))
        table = [[self.match_entry(k, x, evaluate) for x in given] for k in wanted]
        # An answer stands for the one member of the key that it fits best.
        best = [
            max(range(len(wanted)), key=lambda i: table[i][j].fit, default=None)
            for j in range(len(given))
        ]
        worst = Match(Fit.EXACT, _SAME)
        for j, i in enumerate(best):
            if i is None or table[i][j].fit == Fit.WRONG:
                return Match(Fit.WRONG, f"{self.write(given[j])} does not belong to it")
            worst = min(worst, table[i][j], key=lambda match: match.fit)
        for i, row in enumerate(table):
            if i not in best and all(match.fit < Fit.EXACT for match in row):
                return Match(Fit.WRONG, "it leaves out a member")
        return worst if worst.fit < Fit.ROUNDED else Match(worst.fit, _SAME)


def _both_signs(cell: list[Token]) -> list[list[Token]]:
    """`1 ± x` as two entries."""
    if sum(token.kind == "±" for token in cell) != 1:
        return [cell]
    return [[t._replace(kind=sign) if t.kind == "±" else t for t in cell] for sign in "+-"]
