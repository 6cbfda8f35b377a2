"""Statements with vectors in them, as one chain for each entry."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from quizrl.notation.names import canonical
from quizrl.notation.parser import parse
from quizrl.notation.tokens import Token, Unreadable, closing, overwrite, split, tokenize
from quizrl.notation.tree import Expr, Name, Op, names_in, total
from quizrl.working.context import Context
from quizrl.working.naming import INEQUALITIES, name_of
from quizrl.working.reading import Chain, Member, Reader, is_finished

Entries = Sequence[Expr]  # of a vector, or the one of a number

ENTRY = "[#"  # w[#3] is an entry of one's own w. No line can have it, since # begins a comment

_SIGNS = ("=", "≈", "←", *INEQUALITIES)
_HEAD = re.compile(r"\s*(\\?[^\W\d][\w{}'*]*(?:\(\w+\))?)\s*[=≈←]")
_WRITTEN_OUT = re.compile(  # a whole side, or what cannot be a number with a comma in it
    r"[=≈←]\s*[(\[][^()\[\]]*,[^()\[\]]*[)\]]\s*(?:[=≈]|$)"
    r"|[)\]]\s*[·⋅]\s*[(\[][^()\[\]]*,"
    r"|[=≈←+-]\s*[(\[][^()\[\]]*,(?:[\s-]|[0-9.]{1,2},)"
)
_TRANSPOSED = re.compile(r"\^\s*(?:T|\{T\}|\\top)(?![a-z])|ᵀ")
_FULL_STOP = re.compile(r"(?<=[A-Za-z)\]])\.(?=[A-Za-z(\[])")  # as in w.x
_BEFORE_A_LIST = ("function", "unknown")


class Vectors:
    def __init__(self, context: Context, reader: Reader) -> None:
        self.context, self.reader, self.problem = context, reader, context.problem
        self.above: list[Chain] = []  # what a line that starts with `=` continues
        self._known = context.formulas.vectors
        self._posed = {canonical(x): xs for x, xs in self.problem.vectors.items()}
        self._known |= self._posed
        self._weights = [x for x in self._posed if x.startswith("w(")]  # after each update
        self._updates = 0
        if self._weights:
            self._known["w"] = self._known[self._weights[0]]

    def chains(self, line: int, text: str) -> list[Chain]:
        """There are none unless the statement has a vector. A dot product makes one."""
        above, self.above = self.above, []
        is_written_out = _WRITTEN_OUT.search(text) and (self._weights or not self.problem.is_posed)
        if not (self._known or is_written_out):
            return []
        head = found[1] if (found := _HEAD.match(text)) else ""
        (first, *rest), signs = split(self._tokens(text, head), _SIGNS)
        sides = rest if head or not first else [first, *rest]
        is_named = any(canonical(x.text) in self._known for side in sides for x in side)
        if not (signs and (is_named or is_written_out)) or head in ("R", "r", "R_t", "Rs"):
            self._forget(canonical(head))
            return []
        columns = [self._entries(side) for side in sides]
        size = len(columns[0])
        marks = signs if len(sides) == len(signs) else [signs[0]._replace(kind="="), *signs]
        for column, sign in zip(columns, marks, strict=True):
            if len(column) != size:
                raise Unreadable("the two sides have different numbers of entries", sign.start)
        if head and not self._restates(above, head, columns[0]):
            starts = [self.reader.about(line, x) for x in self._subjects(first[0], columns)]
        elif first and not head:
            starts = [Chain(line, [])] * size
        elif len(above) == size:
            starts = [replace(x, line=line, is_continued=True) for x in above]
        else:
            raise Unreadable("there is no line above that this could continue", signs[0].start)
        return [_extended(x, [c[i] for c in columns], marks, starts) for i, x in enumerate(starts)]

    def _forget(self, name: str) -> None:
        """The student's own name is a number from here on."""
        if name not in self._posed:
            self._known.pop(name, None)

    def _restates(self, above: list[Chain], head: str, first: Entries) -> bool:
        """Whether `w = (1, 2)` gives the result of the formula that the line above has for w."""
        is_same = [x.subject for x in above] == self._known.get(canonical(head))
        is_open = not all(is_finished(x.members[-1].tree) for x in above)
        return is_same and is_open and len(first) == len(above) and all(map(is_finished, first))

    def _tokens(self, text: str, head: str) -> list[Token]:
        text = overwrite(_FULL_STOP, "*", overwrite(_TRANSPOSED, "", text))
        names = [*self._known, head] if head else self._known
        return tokenize(text, self.context.scope.with_names(map(Name, names)))

    def _entries(self, side: list[Token]) -> Entries:
        vectors: dict[str, Entries] = dict(self._known)
        tokens = list(self._with_lists_named(side, vectors))
        return _worked_out(parse(tokens, self.context.scope)[0], vectors, side[0].start)

    def _with_lists_named(self, side: list[Token], vectors: dict[str, Entries]) -> Iterator[Token]:
        """One name for each list in brackets, whose entries go into `vectors`."""
        index = 0
        while index < len(side):
            token = side[index]
            end = (closing(side, index) or index) if token.kind in ("(", "[") else index
            is_call = index > 0 and side[index - 1].kind in _BEFORE_A_LIST
            items, commas = split(side[index + 1 : end], (",", ";"))
            if commas and not is_call:
                name = f"list{len(vectors)}"
                vectors[name] = [parse(item, self.context.scope)[0] for item in items]
                token, index = Token("name", name, token.start, side[end].end, Name(name)), end
            yield token
            index += 1

    def _subjects(self, head: Token, columns: list[Entries]) -> list[Name]:
        """The name of each entry of what the statement is about."""
        name, size = canonical(head.text), len(columns[0])
        if size == 1:
            self._forget(name)
            if not (own := self.context.scope.find(name)) and (why := self.problem.misnamed(name)):
                raise Unreadable(why, head.start)
            return [own or name_of(head)]
        if self._weights and name[0] == "w":
            self._updates = self._count(name, columns, head.start)
            entries = self._known["w"] = self._known[self._weights[self._updates]]
        elif name in self._posed:
            entries = self._known[name]
        else:
            entries = self._known[name] = [Name(f"{head.text}{ENTRY}{i + 1}]") for i in range(size)]
        if len(entries) != size:
            raise Unreadable(f"{head.text} has {len(entries)} entries in this problem", head.start)
        return entries

    def _count(self, name: str, columns: list[Entries], at: int) -> int:
        """How many updates these weights are after. A bare w that is worked out is the next."""
        last, ledger = len(self._weights) - 1, self.context.ledger
        following = min(self._updates + 1, last)
        if name in self._weights:
            return self._weights.index(name)
        if name == "w" and not all(map(is_finished, columns[0])):
            return following
        for count in (self._updates, following, last) if name == "w" else ():
            pairs = zip(self._known[self._weights[count]], columns[-1], strict=False)
            if all(ledger.agree(a, b) or ledger.agree(ledger.own(a), b) for a, b in pairs):
                return count
        names = ", ".join(self._weights)
        raise Unreadable(f"say which weights these are, by the number of updates: {names}", at)


def _extended(start: Chain, trees: list[Expr], signs: list[Token], every: list[Chain]) -> Chain:
    others = {x.name for x in every} - {start.name}
    if any(others.intersection(names_in(tree)) for tree in trees):
        raise Unreadable("work the dot product out on a line of its own", signs[0].start)
    members = [Member(x, sign.start, sign.kind) for x, sign in zip(trees, signs, strict=True)]
    return replace(start, members=[*start.members, *members])


def _worked_out(tree: Expr, vectors: Mapping[str, Entries], at: int) -> Entries:
    """A formula for each entry. Vectors may be added, scaled, and multiplied to a number."""
    if not isinstance(tree, Op):
        return vectors.get(canonical(tree.text), [tree]) if isinstance(tree, Name) else [tree]
    args = [_worked_out(arg, vectors, at) for arg in tree.args]
    sizes = [len(arg) for arg in args]
    long = [size for size in sizes if size > 1]
    if not long:
        return [Op(tree.head, tuple(arg[0] for arg in args))]
    is_sum = tree.head in ("+", "-") and long == sizes
    is_product = (tree.head == "*" and len(long) <= 2) or (tree.head == "/" and sizes[1] == 1)
    if len(set(long)) > 1 or not (is_sum or is_product):
        raise Unreadable("only sums, multiples and dot products of like vectors are checked", at)
    columns = (arg if len(arg) > 1 else [arg[0]] * long[0] for arg in args)
    entries = [Op(tree.head, row) for row in zip(*columns, strict=True)]
    return [total(entries)] if is_product and len(long) == 2 else entries
