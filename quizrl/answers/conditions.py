"""Conditions on one variable: inequalities and intervals, compared as sets."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from quizrl.answers.formula_kind import Domains, FormulaKind, is_value
from quizrl.answers.kind import Rules
from quizrl.answers.numbers import EQUAL, match_number
from quizrl.answers.text.chains import require_mathematics
from quizrl.answers.verdicts import Fit, Match
from quizrl.errors import InputError
from quizrl.notation.domains import read_domain
from quizrl.notation.evaluate import WORK, Evaluator, TooLarge
from quizrl.notation.names import Scope
from quizrl.notation.regions import End, solve
from quizrl.notation.roots import NotRational
from quizrl.notation.tokens import Unreadable, overwrite, tokenize
from quizrl.notation.tree import (
    INFINITY,
    OPPOSITES,
    RELATIONS,
    Expr,
    Name,
    Op,
    joined,
    names_in,
    op,
)

MAX_RELATIONS = 40

_PHRASES = [
    (re.compile(rf"\b(?:is\s+)?(?:{words})\b", re.IGNORECASE), sign)
    for words, sign in {
        "(?:greater|larger|more|bigger) than or equal to|at least|no less than": ">=",
        "(?:less|smaller) than or equal to|at most|no more than": "<=",
        "(?:greater|larger|more|bigger) than|above": ">",
        "(?:less|smaller) than|below": "<",
        "(?:not equal to|not)(?=\\s+[-\\d])": "≠",
        "for(?: all)?(?=\\s+\\S+\\s*[<>≤≥∈])|when(?:ever)?|iff?|only": "",
    }.items()
]
_PHRASES += [
    (re.compile(spelling), sign)
    for spelling, sign in {
        "!=": "≠",
        "=>": "≥",
        r"(?<=[\s\d)])\|\|(?=\s*\(?[^\W\d])|(?<=\) )\|(?= \()": "∨",
    }.items()
]
_IMPLIES = re.compile(r"⇒|<=>|=>(?=.{0,80}[<>≤≥∈])")
_SET_BUILDER = re.compile(r"\s*\\?\{[^|:]{1,40}?(?:\||:|\\mid)(.*?)\\?\}")
_ALL_BUT = re.compile(
    r"\s*(?:(?:\S{1,20} ?(?:∈|\\?in) ?)?(?:R|\\mathbb\{R\})\s*(?:\\setminus|\\(?![{])|∖|-)?"
    r"|\S{1,20}? ?(?:∉|\\notin|not in))\s*(?=\\?[\[({][^∪]*$)"
)
_ALWAYS = re.compile(r"\s*(always|(for )?(all|any|every)( \S+)?( numbers)?|R|\\mathbb\{R\})", re.I)
_NEVER = re.compile(r"\s*(never|none|no \S+|empty( set)?)", re.IGNORECASE)
_BETWEEN = re.compile(
    r"(?P<name>[^,<>=]{0,40}?)(?:\bis )?(?P<strictly>strictly )?\bbetween (?P<low>\S+) and "
    r"(?P<high>\S+?)(?:,? \(?(?P<ends>inclusive|exclusive)\)?)?",
    re.IGNORECASE,
)
_REVERSED_BRACKETS = re.compile(r"([\[\]])([^\[\]]+[,;][^\[\]]+)([\[\]])")
_OTHER_SET = Match(Fit.WRONG, "it holds for another set of values than the key does")


@dataclass(frozen=True, kw_only=True)
class Condition(FormulaKind):
    name = "condition"
    hedges = False
    solved: bool = False  # an inequality that is not yet solved would restate the question

    @classmethod
    def rules_for(cls, key: str, variables: Domains, rules: Rules) -> Rules:
        used = super().rules_for(key, variables, {})["variables"]
        if len(used) > 1:
            nodes = [token.node for token in tokenize(key, Scope(map(Name, used)))]
            used = {name: x for name, x in used.items() if Name(name) in nodes} or used
        if len(used) > 1:
            raise InputError("a condition is on one variable, but the key has several")
        return super().rules_for(key, used or {"x": "real"}, rules)

    @property
    def restricted(self) -> str:
        return next(iter(self.variables))

    @property
    def variable(self) -> Name:
        return Name(self.restricted)

    def readings(self, text: str) -> list[Expr]:
        if _ALWAYS.fullmatch(text):
            return [op("<", self.variable, INFINITY)]
        if _NEVER.fullmatch(text):
            return [op(">", self.variable, INFINITY)]
        if between := _BETWEEN.fullmatch(text.strip()):
            return self.between(between)
        excluded = _ALL_BUT.match(text)
        if excluded and not _ALL_BUT.match(text, excluded.end()):
            rest = self.readings(text[excluded.end() :].rjust(len(text)))
            return [_negated(reading) for reading in rest]
        *earlier, last = _IMPLIES.split(text)  # of 2x > 1 ⇒ x > 1/2, the last counts
        for statement in earlier:
            require_mathematics(self.tokens(_with_signs(statement)), is_equated=False)
        tokens = self.tokens(_with_signs(last.rjust(len(text))))
        if tokens and tokens[0].kind in RELATIONS:  # "≥ 1/2"
            tokens.insert(0, tokens[0]._replace(kind="name", node=self.variable))
        if sum(token.kind in RELATIONS or token.kind == "," for token in tokens) > MAX_RELATIONS:
            raise Unreadable(f"this has more than {MAX_RELATIONS} inequalities and intervals")
        try:
            return [self.relations(tree) for tree in self.trees(tokens, lists=True)]
        except Unreadable:  # its commas may be decimal ones
            return [self.relations(tree) for tree in self.trees(tokens)]

    def between(self, found: re.Match[str]) -> list[Expr]:
        """`between 10 and 16` has two readings, unless it says whether the ends belong."""
        ends = (found["ends"] or "").lower()
        signs = {"<=": not found["strictly"] and ends != "exclusive", "<": ends != "inclusive"}
        [low, *_], [high, *_] = (self.values(self.tokens(found[end])) for end in ("low", "high"))
        names = [token.node for token in self.tokens(found["name"])]
        if names not in ([], [self.variable]) or names_in(low - high) or not any(signs.values()):
            raise Unreadable(f"write this as inequalities in {self.variable.text}")
        x = self.variable
        return [op("and", op(s, low, x), op(s, x, high)) for s, is_fair in signs.items() if is_fair]

    def relations(self, tree: Expr) -> Expr:
        """The same condition with inequalities in place of intervals."""
        x = self.variable
        match tree:
            case Op("and", (Op("in", (name, first)), *others)) if name == x:
                return joined("and", [self.relations(arg) for arg in (first, *others)])
            case Op("and", (Op(sign, (left, end)), Op("=", (same, last)))) if (
                sign in RELATIONS and end == same and not names_in(end - last)
            ):
                return self.relations(op(sign, left, last))  # gamma > 1/3 = 0.333
            case Op("and" | "or" as head, args):
                return joined(head, [self.relations(arg) for arg in args])
            case Op("in" | "=", (name, Op("()" | "[]" | "(]" | "[)" | "{}") as inner)) if name == x:
                return self.relations(inner)
            case Op("()", args) if not any(map(is_value, args)):
                members = [self.relations(arg) for arg in args]
                every = joined("and", members)
                with suppress(ArithmeticError):  # a comma is "and", unless nothing would be left
                    if not self.solution(every, Evaluator(WORK // 20)):
                        return joined("or", members)
                return every
            case Op("{}", args) if all(map(is_value, args)):
                return joined("or", [op("=", x, arg) for arg in args] or [op(">", x, INFINITY)])
            case Op("()" | "[]" | "(]" | "[)" as pair, (a, b)) if is_value(a - b):
                if not names_in(a - b):
                    above, below = ("<" if end in "()" else "<=" for end in pair)
                    return op("and", op(above, a, x), op(below, x, b))
            case Op(sign, (left, right)) if sign in RELATIONS and is_value(left - right):
                count = names_in(tree).count(x.text)
                if count > 1 and self.solved:
                    raise Unreadable(f"solve this for {x.text}")
                if count:
                    return tree
        raise Unreadable(f"give inequalities in {x.text}, or intervals such as [0, 1/2)")

    def solution(
        self, condition: Expr, evaluate: Evaluator, hints: Sequence[Expr] | None = ()
    ) -> list[End | None]:
        """The ends of the intervals on which a condition holds."""
        [(name, domain)] = self.variables.items()
        intervals = solve(condition, name, read_domain(domain), evaluate, hints)
        return [end for interval in intervals for end in (interval.low, interval.high)]

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        wanted, is_key_exact = self._ends(key, evaluate, ())
        hints = [x.at for x in wanted if x and not x.searched]
        given, is_exact = self._ends(answer, evaluate, hints)
        found = self._match_sets(wanted, given, evaluate)
        if is_key_exact and not is_exact and found.fit != Fit.WRONG:  # a search can only refute
            raise NotRational(f"solve this for {self.variable.text}")
        return found

    def _ends(
        self, condition: Expr, evaluate: Evaluator, hints: Sequence[Expr]
    ) -> tuple[list[End | None], bool]:
        """The ends of its solution, and whether they were found with no search."""
        try:
            return self.solution(condition, evaluate, None), True
        except (NotRational, TooLarge):
            return self.solution(condition, evaluate, hints), False

    @staticmethod
    def _match_sets(
        wanted: list[End | None], given: list[End | None], evaluate: Evaluator
    ) -> Match:
        if [end is None for end in wanted] != [end is None for end in given]:
            return _OTHER_SET
        pairs = [(a, b) for a, b in zip(wanted, given, strict=True) if a and b]
        worst = min((_match_ends(a, b, evaluate) for a, b in pairs), default=None)
        if worst and worst.fit == Fit.WRONG:
            return _OTHER_SET
        if any(a.closed != b.closed for a, b in pairs):
            return Match(Fit.WRONG, "it is wrong about whether an end point belongs")
        if worst and worst.fit < Fit.ROUNDED:
            return worst
        return Match(worst.fit if worst else Fit.EXACT, "it holds for the same values as the key")


def _match_ends(key: End, answer: End, evaluate: Evaluator) -> Match:
    if key.searched or answer.searched:
        target, found = evaluate(key.at).number, evaluate(answer.at).number
        if abs(found - target) * 10**13 <= abs(target):
            return EQUAL
    return match_number(key.at, answer.at, evaluate)


def _negated(condition: Expr) -> Expr:
    assert isinstance(condition, Op)
    if condition.head in RELATIONS:
        return Op(OPPOSITES[condition.head], condition.args)
    return Op("or" if condition.head == "and" else "and", tuple(map(_negated, condition.args)))


def _with_signs(text: str) -> str:
    """Signs for phrases such as "at least", and `(a, b)` for `]a, b[`, at the same offsets."""
    if builder := _SET_BUILDER.fullmatch(text):
        text = builder[1].rjust(builder.end(1))
    for phrase, sign in _PHRASES:
        text = overwrite(phrase, sign, text)
    return _REVERSED_BRACKETS.sub(
        lambda found: found[1].replace("]", "(") + found[2] + found[3].replace("[", ")"), text
    )
