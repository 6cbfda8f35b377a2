"""Numbers and whole numbers, and the rules for rounding that every other kind uses."""

import re
from dataclasses import dataclass

from quizrl.answers.forms import Form
from quizrl.answers.formula_kind import Domains, FormulaKind
from quizrl.answers.kind import Rules
from quizrl.answers.text.words import Wording
from quizrl.answers.verdicts import Fit, Match, Response
from quizrl.notation.decimals import is_cut, is_rounding, nearest, significant_digits
from quizrl.notation.evaluate import WORK, Evaluator, evaluate
from quizrl.notation.rounding import as_decimal, reach, unrounded
from quizrl.notation.tokens import numeral, overwrite
from quizrl.notation.tree import INFINITIES, INFINITY, Expr, Num, Op, Rational, lift, op, walk
from quizrl.notation.vocabulary import NUMBER_WORDS

DIGITS = 3
EQUAL = Match(Fit.EXACT, "it equals the key")
UNEQUAL = Match(Fit.WRONG, "it does not equal the key")
NONE = re.compile(r"\b(?:none|never|no break ?point|no such \w)\b", re.IGNORECASE)
_ENDLESS = re.compile(rf"\s*(?:(?:there is )?{NONE.pattern}|infinitely many)", re.IGNORECASE)
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,2})?")  # but 16.072 may be 16072
_AT_LEAST = re.compile(r"\bat least\b", re.IGNORECASE)
_TO_ROUND = re.compile(r"\bround", re.IGNORECASE)
_SPELT_OUT = re.compile(rf"(?<=\()(?:{'|'.join(NUMBER_WORDS)})(?=\)$)", re.IGNORECASE)
_TOO_FEW = f"too few digits: give at least {DIGITS} significant digits, or an exact form"


@dataclass(frozen=True, kw_only=True)
class Number(FormulaKind):
    name = "number"
    form = Form.NUMBER
    bound: str = ""  # "<=" or ">=", where the number is a bound and `N >= 738` gives it
    approximate: bool = False  # it is a large count, which needs only three digits
    places: int = 0  # its key is rounded to so many, and an answer may have more

    @classmethod
    def rules_for(cls, key: str, variables: Domains, rules: Rules) -> Rules:
        return super().rules_for("", variables, {"variables": {}} | rules)

    @property
    def is_count(self) -> bool:
        return self.is_whole or self.approximate

    def cleaned(self, text: str) -> str:
        text = super().cleaned(text)
        return overwrite(_AT_LEAST, ">=", text) if self.bound == ">=" else text

    def read(self, text: str, question: str = "") -> Response[Expr]:
        if _PLAIN.fullmatch(text):  # most answers are, and have no markup, words or other reading
            size = numeral(text.lstrip("-"))
            return Response((-size if text[0] == "-" else size,))
        return super().read(text, question)

    def readings(self, text: str) -> list[Expr]:
        if self.any_case and (word := text.strip().lower()) in NUMBER_WORDS:
            return [lift(NUMBER_WORDS.index(word))]
        readings = super().readings(text)
        # `29,300` is not 29.3 where a count is asked for.
        return readings[:1] if self.is_count and all(map(as_decimal, readings)) else readings

    def without_words(self, text: str, question: Wording) -> list[str]:
        """A word in brackets may say the number again, as in `3 (three)`."""
        spelt = _SPELT_OUT.search(text)
        before = text[: spelt.start() - 1] if spelt else ""
        if spelt and self.readings_if_any(before) == (lift(NUMBER_WORDS.index(spelt[0].lower())),):
            return [before]
        return super().without_words(text, question)

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        found = match_number(key, answer, evaluate, self.approximate)
        if self.places and found.fit < Fit.EXACT and answer not in INFINITIES:
            unit = Rational(1, 10**self.places)
            if is_rounding(evaluate(key).number, unit, evaluate(answer).number):
                return Match(Fit.ROUNDED, f"it rounds to the key at {self.places} decimal places")
        return found

    def is_far(self, key: Expr, answer: Expr) -> bool:
        return is_far(key, answer)

    def diagnosis(self, key: Expr, answer: Expr) -> Match | None:
        return self.missing_brackets(key, answer)


@dataclass(frozen=True, kw_only=True)
class Integer(Number):
    """A count. It must be equal, in any spelling."""

    name = "integer"
    is_whole = True

    def readings(self, text: str) -> list[Expr]:
        return [INFINITY] if _ENDLESS.fullmatch(text) else super().readings(text)

    def read_worded(self, text: str, question: str = "") -> Response[Expr]:
        """`none` may mean 0, and `9.3 rounded up` may mean 10, so neither is wrong for that key."""
        response = super().read_worded(text, question)
        if response.readings == (INFINITY,) and NONE.search(text):
            return response.or_perhaps(lift(0))
        if _TO_ROUND.search(text):
            return response.or_perhaps(*(op(x, response.readings[0]) for x in ("ceil", "floor")))
        return response

    def match(self, key: Expr, answer: Expr, evaluate: Evaluator) -> Match:
        return EQUAL if is_equal(key, answer, evaluate) else UNEQUAL


def is_equal(key: Expr, answer: Expr, evaluate: Evaluator) -> bool:
    if (type(key) is Num and type(answer) is Num) or key in INFINITIES or answer in INFINITIES:
        return key == answer
    if type(key) is Op and key.known:  # a long key need not be worked out again
        target = key.known.number
        if abs(evaluate(answer).number - target) * 10**30 > abs(target):
            return False
    return not evaluate(answer - key).number


def is_far(key: object, value: object) -> bool:
    """Whether two numbers differ by more than any rounding to two digits could."""
    if not (isinstance(key, Expr) and isinstance(value, Expr)):
        return False
    try:
        target, other = _number(key), _number(value)
    except ArithmeticError:
        return False
    return 10 * abs(other - target) > abs(target)


def is_rounded(key: Expr, answer: Expr) -> bool:
    """Whether the key is the answer to two or more digits, as a book might print it."""
    decimal = as_decimal(key)
    if not decimal or significant_digits(*decimal) < 2:
        return False
    try:
        return is_rounding(*decimal, _number(answer))
    except ArithmeticError:
        return False


def _number(value: Expr) -> Rational:
    return value.value if type(value) is Num else evaluate(value, work=WORK // 10).number


def match_number(key: Expr, answer: Expr, evaluate: Evaluator, approximate: bool = False) -> Match:
    """An exact form must equal the key. A decimal, or arithmetic on one, may be near it."""
    if is_equal(key, answer, evaluate):
        return EQUAL
    if key in INFINITIES or answer in INFINITIES:
        return UNEQUAL
    target = evaluate(key).number
    if decimal := as_decimal(answer):
        value, unit = decimal
        whole = Num(nearest(target, Rational(1)))
        if value.q == 1 and unit <= 1 and not approximate and is_equal(key, whole, evaluate):
            return UNEQUAL
        return _match_decimal(target, value, unit)
    if not any(unrounded(leaf, DIGITS) for leaf in walk(answer)):
        return UNEQUAL
    if _is_near(evaluate(answer).number, target):
        return Match(Fit.ROUNDED, "it is within 0.1% of the key")
    low, high = reach(answer, lambda leaf: unrounded(leaf, DIGITS), evaluate)
    if low <= target <= high:
        return Match(Fit.UNSURE, "a rounded number in it may explain the gap: keep more digits")
    return UNEQUAL


def _match_decimal(target: Rational, value: Rational, unit: Rational) -> Match:
    if not value:
        return UNEQUAL
    if _is_near(value, target):
        return Match(Fit.ROUNDED, "it is within 0.1% of the key")
    digits = significant_digits(value, unit)
    if unit == 1 and digits > DIGITS and (value / 10 ** (digits - DIGITS)).q == 1:
        unit, digits = unit * 10 ** (digits - DIGITS), DIGITS  # the zeros of 1230 only hold places
    rounding = is_rounding(value, unit, target)
    if not rounding and not is_cut(value, unit, target):
        return UNEQUAL
    if digits >= DIGITS:
        return Match(Fit.ROUNDED, f"it is the key to {digits} significant digits")
    return Match(Fit.TWO_DIGITS if rounding and digits == 2 else Fit.UNSURE, _TOO_FEW)


def _is_near(value: Rational, target: Rational) -> bool:
    return abs(value - target) * 1000 <= abs(target)
