"""One statement as a chain: what it is about, and the tree of each member."""

import re
from dataclasses import dataclass, replace

from quizrl.answers.mathematics import is_value
from quizrl.notation.names import GREEK, canonical
from quizrl.notation.parser import parse
from quizrl.notation.tokens import Token, Unreadable, split, tokenize
from quizrl.notation.tree import Expr, Name, Op, indices_in, names_in, substitute
from quizrl.working.ledger import Ledger
from quizrl.working.problems.problem import GAMMA, Problem
from quizrl.working.scope import Names

INEQUALITIES = ("<", "<=", ">", ">=", "!=")

_GREEK_FACTOR = re.compile(r"^[γαλ](?=[A-Za-z])")  # as in γG1
_DECORATED = re.compile(r"(\\[a-z]+|alpha|delta|epsilon|pi|[^\W\d_])[_^(\['*\d₀-₉].*")


@dataclass(frozen=True)
class Member:
    tree: Expr
    at: int = 0  # the offset of the sign before it
    sign: str = "="
    rounds_up: bool = False  # it is a least whole number, so ≈ may round it up


@dataclass(frozen=True)
class Chain:
    line: int
    members: list[Member]
    subject: Expr | None = None  # the name, or B(N,k), that the chain is about
    defines: bool = False  # the subject is the student's own name, and is not among the members
    carries: int = 0  # the line of a mistake that the chain above it has
    is_continued: bool = False  # its first member is the last of the line above
    about: str = ""  # the problem's condition that it is said to be

    @property
    def is_anchored(self) -> bool:
        """Whether the subject's value is known apart from this chain."""
        return self.subject is not None and not self.defines

    @property
    def name(self) -> str:
        return self.subject.text if isinstance(self.subject, Name) else ""


@dataclass(frozen=True)
class Reader:
    scope: Names
    ledger: Ledger
    problem: Problem | None

    def chain(self, line: int, text: str, above: Chain | None) -> Chain:
        """A statement that starts with a sign continues the chain `above`."""
        tokens = self._tokens(text)
        (head, *rest), signs = split(tokens, ("=", "≈", "←", *INEQUALITIES))
        if not signs:
            parse(tokens, self.scope)  # this names a bracket that is not closed
            raise Unreadable("this is not a chain of equal values")
        is_restated = above and above.defines and [t.node for t in head] == [above.subject]
        if head and not (is_restated and signs[0].kind == "≈"):
            chain = self._opening(line, head, signs[0].kind, rest[0])
        elif above:
            chain = replace(above, line=line, is_continued=True)
        else:
            raise Unreadable("there is no line above that this could continue", signs[0].start)
        self.ledger.local = self.problem.context(chain.name) if self.problem else {}
        members = list(chain.members)
        for piece, sign in zip(rest, signs, strict=True):
            if not piece:
                raise Unreadable("something is missing after this sign", sign.start)
            trees = self._readings(piece, chain.name)
            tree = self._fairest(trees, members[-1].tree) if members else trees[0]
            members.append(Member(tree, sign.start, sign.kind))
        return replace(chain, members=members)

    def _tokens(self, text: str) -> list[Token]:
        """With no problem, a letter that has no value is a variable, and so is a name like V(A)."""
        tokens = tokenize(text, self.scope)
        for is_variable in () if self.problem else (_is_letter, _DECORATED.fullmatch):
            words = (_GREEK_FACTOR.sub("", t.text) for t in tokens if t.kind == "unknown")
            new = set(filter(is_variable, words))
            for spelling in sorted(new):
                self.scope.add(_name(spelling))
            tokens = tokenize(text, self.scope) if new else tokens
        is_bound = len(tokens) > 1 and tokens[1].kind in INEQUALITIES
        for token in tokens[is_bound:] if self.problem else ():
            if (
                token.kind == "unknown"
                and self.problem
                and (why := self.problem.misnamed(token.text))
            ):
                raise Unreadable(why, token.start)
        return tokens

    def _opening(self, line: int, head: list[Token], sign: str, first: list[Token]) -> Chain:
        """A chain that holds what stands before the first sign."""
        token, problem = head[0], self.problem
        if len(head) > 1 or token.kind not in ("unknown", "name"):
            tree = self._readings(head, "")[0]
            is_named = isinstance(tree, Name) or (isinstance(tree, Op) and tree.head == "B")
            return Chain(line, [Member(tree)], tree if is_named else None)
        name = token.node if isinstance(token.node, Name) else _name(token.text)
        if problem and problem.has(name.text):
            name = Name(problem.meant(name.text, sign == "←", any(t.node == name for t in first)))
        if name == GAMMA or (problem and problem.has(name.text)):
            return Chain(line, [Member(name)], name)
        if sign in INEQUALITIES or (sign != "←" and name.text in self.ledger.derived):
            return Chain(line, [Member(name)], name)
        return Chain(line, [], name, defines=True)

    def _readings(self, tokens: list[Token], subject: str) -> list[Expr]:
        trees = parse(tokens, self.scope)
        if not is_value(trees[0]):
            raise Unreadable("only chains of numbers or formulas are checked", tokens[0].start)
        apart = {
            index: Name(f"{index}'") for index in indices_in(trees[0]) & self.ledger.right.keys()
        }
        trees = [substitute(tree, apart) for tree in trees] if apart else trees
        if not self.problem:
            return trees
        trees = [self.problem.rewritten(subject, tree) for tree in trees]
        for name in names_in(trees[0]):
            if name in self.problem.steps and name not in self.problem.values:
                raise Unreadable(f"{name} is not a number", tokens[0].start)
        return trees

    def _fairest(self, trees: list[Expr], before: Expr) -> Expr:
        """Of two fair readings, the one that agrees with the member before it."""
        ledger = self.ledger
        for tree in trees if len(trees) > 1 else ():
            if ledger.agree(before, tree) or ledger.agree(ledger.own(before), ledger.own(tree)):
                return tree
        return trees[0]


def raised(members: list[Member]) -> list[Member]:
    return [replace(member, rounds_up=member.sign == "≈") for member in members]


def _name(spelling: str) -> Name:
    return Name(canonical(spelling) if canonical(spelling) in GREEK else spelling)


def _is_letter(spelling: str) -> bool:
    return len(spelling) == 1 or canonical(spelling) in GREEK
