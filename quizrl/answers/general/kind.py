"""The kind `general`: an equation for any MDP, compared with the key as an operator."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from quizrl.answers.general import printer
from quizrl.answers.general.diagnosis import counterexample, slip
from quizrl.answers.general.parser import parse
from quizrl.answers.general.rules import Rule, rule
from quizrl.answers.general.tokens import plain_text, tokens_of
from quizrl.answers.general.trees import calls, label_of, letter_of
from quizrl.answers.general.values import agree, convention_of
from quizrl.answers.kind import Kind, Rules, Words
from quizrl.answers.verdicts import Fit, Match, Response
from quizrl.errors import InputError
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.tokens import Token, Unreadable, split
from quizrl.notation.tree import Expr, Name, Op, names_in, substitute

_FOR_ALL = re.compile(r"(?:\\forall|∀|\bfor +(?:all|each|every|any)\b)[^=]*$")


@dataclass(frozen=True)
class General(Kind[Words]):
    """A value is the equation as `printer.text` writes it."""

    name = "general"
    explains = True
    subject: str = ""  # the left side, for an answer that has none
    in_sums: bool = False  # an expectation must be written out

    @classmethod
    def rules_for(cls, key: str, variables: Mapping[str, str], rules: Rules) -> Rules:
        try:
            found = read_rule(key)
        except Unreadable as trouble:
            raise InputError(f"the key cannot be used as kind general: {trouble}") from None
        if found.unbound:
            raise InputError(f"the key cannot be used as kind general: {unbound_reason(found)}")
        return {"subject": printer.side(found.left)} | rules

    def cleaned(self, text: str) -> str:
        return text.strip()

    def read(self, text: str, question: str = "") -> Response[Words]:
        return replace(super().read(text, question), at=None)  # macros have moved the offsets

    def readings(self, text: str) -> list[Words]:
        """A bare `r` may be a variable that is not summed over, or the transition's reward."""
        if self.in_sums and any(x.text == "E" for x in _sides(text)[-1]):
            raise Unreadable("write the expectation out as a sum")
        rules = [read_rule(text, self.subject)]
        rules += [read_rule(text, self.subject, is_lenient=True)] if rules[0].unbound else []
        return [(x,) for x in dict.fromkeys(map(printer.text, rules))]

    def match(self, key: Words, answer: Words, evaluate: Evaluator) -> Match:
        return _match(key[0], answer[0])

    def diagnosis(self, key: Words, answer: Words) -> Match | None:
        return _diagnosis(key[0], answer[0])

    def write(self, value: Words) -> str:
        return value[0]

    def markdown(self, value: Words) -> str:
        return f"${printer.tex(value[0])}$"

    def in_box(self, value: Words) -> str:
        return f"${printer.tex(value[0].partition(' = ')[2])}$"

    def captioned(self, caption: str, value: Words) -> str:
        return self.markdown(value)


@lru_cache(maxsize=2048)
def read_rule(text: str, subject: str = "", is_lenient: bool = False) -> Rule:
    """The rule that a text states. In a chain, the last member counts."""
    sides = _sides(text)
    if len(sides) == 1 or not sides[0]:
        if not subject:
            raise Unreadable("write an equation, such as v_pi(s) = sum_a pi(a|s) q_pi(s,a)")
        sides = [tokens_of(plain_text(subject)), *sides]
    return rule(parse(sides[0]), parse(sides[-1]), is_lenient)


@lru_cache(maxsize=64)
def _sides(text: str) -> list[list[Token]]:
    return split(tokens_of(_FOR_ALL.sub("", plain_text(text)).rstrip(" .,;\n")), ("=", "←"))[0]


def substituted(outer: Rule, inner: Rule) -> Rule:
    """`outer`, with the right side of `inner` in place of each use of its left side."""
    own = {name: Name(name + "'" * 9) for name in names_in(inner.right) if name[:1] in tuple("sar")}

    def filled(tree: Expr) -> Expr:
        if not isinstance(tree, Op):
            return tree
        if tree.head != inner.left.head:
            return Op(tree.head, tuple(map(filled, tree.args)))
        arguments = dict(zip(names_in(inner.left), tree.args, strict=True))
        return substitute(inner.right, own | arguments)

    return read_rule(printer.text(Rule(outer.left, filled(outer.right))))


def relabelled(tree: Expr, labels: Mapping[str, str]) -> Expr:
    """The tree with other names for these functions."""
    if not isinstance(tree, Op):
        return tree
    return Op(labels.get(tree.head, tree.head), tuple(relabelled(x, labels) for x in tree.args))


def as_meant(key: Rule, answer: Rule) -> Rule:
    """The answer, where a plain V or Q is the key's, and so is any label if the key has none."""
    values = calls(key.right, "v", "q")
    label = label_of(values[0] if values else key.left)
    names = {x: f"{x}_{label}".rstrip("_") for x in "vq"} | {letter_of(x): x.head for x in values}
    left = key.left if answer.left.head == letter_of(key.left) else answer.left
    if not (label or label_of(key.left)):
        meant = "*" if calls(key.right, "max") else "pi" if calls(key.right, "pi") else ""
        own = meant or label_of(answer.left)
        names = {f"{x}_{own}": x for x in "vq"}
        left = Op(names.get(left.head, left.head), left.args)
    return answer._replace(left=left, right=relabelled(answer.right, names))


def unbound_reason(answer: Rule) -> str:
    name = printer.side(Name(answer.unbound[0]))
    return f"{name} is not on the left side, and no sum or maximum is over it"


@lru_cache(maxsize=4096)
def _match(key_text: str, answer_text: str) -> Match:
    key = read_rule(key_text)
    answer = as_meant(key, read_rule(answer_text))
    if answer.unbound:
        return Match(Fit.WRONG, unbound_reason(answer))
    known = {"", "pi", "*", *map(label_of, calls(key.left + key.right, "v", "q", "pi"))}
    for call in calls(answer.left + answer.right, "v", "q", "pi"):
        if label_of(call) not in known or (letter_of(call) == "pi" and label_of(call) not in "*"):
            return Match(Fit.UNSURE, f"it is not sure what {printer.side(call)} stands for")
    if answer.left != key.left:
        return Match(Fit.WRONG, f"the equation must be for {printer.side(key.left)}")
    if agree(key.right, answer.right, key.left, convention_of(key), is_solved=False):
        return Match(Fit.EXACT, "it equals the key on every MDP that was tried, for any values")
    return Match(Fit.WRONG, "it does not equal the key")


@lru_cache(maxsize=4096)
def _diagnosis(key_text: str, answer_text: str) -> Match | None:
    key = read_rule(key_text)
    answer, convention = as_meant(key, read_rule(answer_text)), convention_of(key)
    if answer.unbound or answer.left != key.left:
        return None
    try:
        if agree(key.right, answer.right, key.left, convention, is_solved=True):
            asked = ", ".join(dict.fromkeys(x.head for x in calls(key.right, "v", "q")))
            other = f"it is not the equation in {asked or 'sums'} that is asked for"
            return Match(Fit.WRONG, f"it is true, but {other}")
        reason = slip(key, answer) or "it does not equal the key"
        example = counterexample(key.right, answer, convention)
    except ArithmeticError:
        return None
    return Match(Fit.WRONG, ". ".join(filter(None, (reason, example))), reason)
