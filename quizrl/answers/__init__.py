"""Kinds of answer. Each reads typed text without the key, and then compares it with the key."""

from quizrl.answers.choices import Choice
from quizrl.answers.conditions import Condition
from quizrl.answers.equations import Equation
from quizrl.answers.formulas import Expression
from quizrl.answers.kind import Fit, Judgement, Kind, Response, Verdict
from quizrl.answers.numbers import Integer, Number

__all__ = [
    "Choice",
    "Condition",
    "Equation",
    "Expression",
    "Fit",
    "Integer",
    "Judgement",
    "Kind",
    "Number",
    "Response",
    "Verdict",
]
