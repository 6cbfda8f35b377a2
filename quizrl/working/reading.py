"""One statement as a chain: what it is about, and the tree of each member."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from quizrl.answers.mathematics import is_value
from quizrl.notation.parser import parse
from quizrl.notation.rounding import as_decimal
from quizrl.notation.tokens import Token, Unreadable, split
from quizrl.notation.tree import Expr, Name, Op, Rational, indices_in, names_in, substitute
from quizrl.working.context import Context
from quizrl.working.likeness import is_another_sum
from quizrl.working.naming import INEQUALITIES, name_of, tokens_of
from quizrl.working.problems.problem import GAMMA, Use

_LATER_SIGNS = r"|←|<-|>=|≥|\\ge"
_NAMED_CONDITION = re.compile(r"\s*([^\s:=<>]{1,20})\s*[:=](?=.*[<>≤≥=])")

Pieces = list[list[Token]]  # what follows each sign


@dataclass(frozen=True)
class Member:
    tree: Expr
    at: int = 0  # the offset of the sign before it
    sign: str = "="
    rounds_up: bool = False  # it is a least whole number, so ≈ may round it up
    is_rough: bool = False  # it is said to be a large count, which needs only three digits


@dataclass(frozen=True)
class Chain:
    line: int
    members: list[Member]
    subject: Expr | None = None  # the name, or B(N,k), that the chain is about
    defines: bool = False  # the subject is the student's own name, and is not among the members
    carries: int = 0  # the line of a mistake that the chain above it has
    is_continued: bool = False  # its first member is the last of the line above
    about: str = ""  # the problem's condition that it is said to be
    is_trial: bool = False  # its line says that the value is only tried
    is_goal: bool = False  # its line says that the condition must hold

    @property
    def is_anchored(self) -> bool:
        """Whether the subject's value is known apart from this chain."""
        return self.subject is not None and not self.defines

    @property
    def name(self) -> str:
        return self.subject.text if isinstance(self.subject, Name) else ""

    @property
    def opening(self) -> Op:
        """What its first sign states."""
        left, right, *_ = [Member(Name(self.name)), *self.members] if self.defines else self.members
        return Op(right.sign, (left.tree, right.tree))


class Reader:
    def __init__(self, context: Context) -> None:
        self.context, self.scope = context, context.scope
        self.ledger, self.problem = context.ledger, context.problem

    def chain(self, line: int, text: str, above: Chain | None) -> Chain:
        """A statement that starts with a sign continues the chain `above`."""
        about, text = self._labelled(text)
        tokens = tokens_of(self.context, text)
        (head, *rest), signs = split(tokens, ("=", "≈", "←", *INEQUALITIES))
        if not signs:
            parse(tokens, self.scope)  # this names a bracket that is not closed
            raise Unreadable("this is not a chain of equal values")
        if head and not (above and self._restates(above, head, signs[0].kind, rest[0])):
            chain = self._opening(line, head, signs[0].kind, rest, above)
        elif above:
            chain = replace(above, line=line, is_continued=True)
        else:
            raise Unreadable("there is no line above that this could continue", signs[0].start)
        self.ledger.local = self.problem.local_values(chain.name)
        members = list(chain.members)
        for piece, sign in zip(rest, signs, strict=True):
            if not piece:
                raise Unreadable("something is missing after this sign", sign.start)
            trees = self._readings(piece, chain.name)
            tree = self._fairest(trees, members[-1].tree) if members else trees[0]
            members.append(Member(tree, sign.start, sign.kind))
        return replace(chain, members=members, about=about)

    def _labelled(self, text: str) -> tuple[str, str]:
        """The problem's condition that the text begins by naming, if any, and the rest."""
        named = _NAMED_CONDITION.match(text) if self.problem.conditions else None
        if named and (name := self.scope.find(named[1])) and name.text in self.problem.conditions:
            return name.text, text[named.end() :].rjust(len(text))
        return "", text

    def about(self, line: int, name: Name) -> Chain:
        """A chain about a name, whose members are still to come."""
        is_derived = name.text in self.context.formulas.derived
        if name == GAMMA or is_derived or self.problem.has(name.text):
            return Chain(line, [Member(name)], name)
        return Chain(line, [], name, defines=True)

    def _restates(self, above: Chain, head: list[Token], sign: str, first: list[Token]) -> bool:
        """Whether `x = ...` goes on with the x of the line above, and gives it no new value."""
        if not above.defines or [token.node for token in head] != [above.subject]:
            return False
        if sign != "=" or not above.members:
            return sign == "≈"
        last, ledger = above.members[-1], self.ledger
        is_equation = last.tree == above.subject and last.sign != "←"
        if is_equation or is_finished(last.tree) or ledger.free(last.tree):
            return False
        nodes = [token.node for token in first if token.node]
        numerals = filter(as_decimal, nodes) if len(nodes) > 1 else ()
        if any(ledger.agree(last.tree, x) for x in numerals) or above.subject in nodes:
            return False
        return not (first and is_another_sum(ledger, last.tree, parse(first, self.scope)[0]))

    def _opening(
        self, line: int, head: list[Token], sign: str, rest: Pieces, above: Chain | None
    ) -> Chain:
        """A chain that holds what stands before the first sign."""
        token, problem = head[0], self.problem
        if len(head) > 1 or token.kind not in ("unknown", "name"):
            tree = self._readings(head, "")[0]
            is_named = isinstance(tree, Name) or (isinstance(tree, Op) and tree.head == "B")
            return Chain(line, [Member(tree)], tree if is_named else None)
        name = name_of(token)
        if problem.has(name.text):
            written, name = name.text, Name(self._meant(line, name.text, sign, rest, above))
            if name.text in problem.rivals(written):
                why = f"{written} is another value in this problem. Did you mean {name.text}?"
                raise Unreadable(why, token.start)
            problem.note_subject(name.text)
        elif sign == "←" and name != GAMMA:
            return Chain(line, [], name, defines=True)
        is_numbers = not any(isinstance(x.node, Name) for x in rest[0])
        if sign in INEQUALITIES or (name.text in self.context.formulas.solved and is_numbers):
            return Chain(line, [Member(name)], name)
        return self.about(line, name)

    def _meant(self, line: int, name: str, sign: str, rest: Pieces, above: Chain | None) -> str:
        """Of the steps that the name may stand for, the first that fits, or the nearest iterate."""
        problem, ledger = self.problem, self.ledger
        is_open = above and above.members and not is_finished(above.members[-1].tree)
        is_worked = any(x.kind in ("+", "-", "*", "(", "name") for x in rest[0][1:])
        is_versioned = name in problem.aliases or name in problem.iterates
        comes_again = is_versioned and self.scope.stated.last(name, _LATER_SIGNS) > line
        use = Use(sign == "←", is_worked, comes_again, above.name if above and is_open else "")
        steps = [*problem.meanings(name, use), *problem.rivals(name)]
        gaps: dict[str, Rational] = {}
        for piece in filter(None, (rest[0], rest[-1])) if len(steps) > 1 else ():
            for step in steps:
                with suppress(Unreadable, ArithmeticError):
                    tree = self._readings(piece, step)[0]
                    ledger.local = problem.local_values(step)
                    if self._fits(Name(step), tree):
                        return step
                    if name in problem.iterates and (gap := ledger.number(Name(step) - tree)):
                        gaps.setdefault(step, abs(gap))
        return min(gaps, key=gaps.__getitem__, default=steps[0])

    def _fits(self, a: Expr, b: Expr) -> bool:
        return self.ledger.agree(a, b) or self.ledger.agree(self.ledger.own(a), self.ledger.own(b))

    def _readings(self, tokens: list[Token], subject: str) -> list[Expr]:
        trees = parse(tokens, self.scope)
        if not is_value(trees[0]):
            if subject in ("R", "r", "R_t", "Rs") and not self.problem.is_posed:
                raise Unreadable("to state an episode, write rewards = 1, 2, 3", tokens[0].start)
            raise Unreadable("only chains of numbers or formulas are checked", tokens[0].start)
        indices = indices_in(trees[0]) & self.ledger.right.keys()
        apart = {index: Name(f"{index}'") for index in indices}
        trees = [substitute(tree, apart) for tree in trees] if apart else trees
        trees = [self.problem.rewritten(subject, tree) for tree in trees]
        for name in names_in(trees[0]):
            if name in self.problem.steps and name not in self.problem.values:
                raise Unreadable(f"{name} is not a number", tokens[0].start)
        return trees

    def _fairest(self, trees: list[Expr], before: Expr) -> Expr:
        """Of two fair readings, the one that agrees with the member before it."""
        fitting = (tree for tree in trees if len(trees) > 1 and self._fits(before, tree))
        return next(fitting, trees[0])


def raised(members: list[Member]) -> list[Member]:
    return [replace(member, rounds_up=member.sign == "≈") for member in members]


def is_finished(tree: Expr) -> bool:
    """Whether it is a number as one would leave it: 0.5, -1/2 or 10^4."""
    if isinstance(tree, Op) and tree.head == "-":
        return is_finished(tree.args[0])
    if isinstance(tree, Op) and tree.head in ("/", "^"):
        return all((x := as_decimal(arg)) and x[0].q == 1 for arg in tree.args)
    return bool(as_decimal(tree))
