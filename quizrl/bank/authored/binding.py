"""A formula's tree with this run's values in it. Arithmetic on sequences goes entry by entry."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from quizrl.bank.authored.names import Names
from quizrl.bank.authored.sequences import Labels, Numbers, Table, counted, entry_name
from quizrl.errors import InputError
from quizrl.notation.evaluate import TooLarge, Undefined, evaluate, holds
from quizrl.notation.names import canonical
from quizrl.notation.symbols import symbol
from quizrl.notation.tree import (
    INFINITY,
    ONE,
    RELATIONS,
    Expr,
    Name,
    Num,
    Op,
    heads_in,
    joined,
    lift,
    mean,
    names_in,
    op,
    power,
    put_in,
    total,
    variables_in,
    walk,
)

MAX_NODES = 500  # in a formula that is written out, and in a value that is no fraction
MAX_PLACES = 12

_LISTS = ("[]", "()")
_ENTRY_BY_ENTRY = ("if()", "round()", "sign()")


class Context(NamedTuple):
    """The entry and the sums within which a piece of a formula is bound."""

    label: str  # of the entry that is being worked out, if any
    labels: Labels  # all of those
    indices: Mapping[str, Expr]  # what the indices of the sums around it stand for


class Binding:
    """Binds trees for one step, and keeps what they depend on but do not show."""

    def __init__(self, names: Names, unknowns: Collection[str] = ()) -> None:
        self.names, self.free = names, {name: Name(name) for name in unknowns}
        self.hidden: list[Expr] = []
        self.tests: list[Op] = []  # that have decided an `if`
        self._work = 0

    @property
    def using(self) -> list[Name]:
        return [Name(name) for tree in (*self.hidden, *self.tests) for name in names_in(tree)]

    def labels(self, tree: Expr, indices: Collection[str] = ()) -> Labels:
        """Those of its entries. There are none unless it is a sequence."""
        if isinstance(tree, Name) and tree.text not in (*indices, *self.free):
            meaning = self.names[self.names.find(tree.text)]
            return tuple(meaning.labelled) if isinstance(meaning, Numbers) else ()
        if not isinstance(tree, Op) or tree.head == "entry":
            return ()
        if tree.head == "lookup":
            return self.labels(self._looked_up(tree))
        if table := self._table_of(tree):
            return tuple(table.rows)
        if tree.head in _LISTS:
            return counted(len(tree.args))
        if tree.head.endswith("()") and tree.head not in _ENTRY_BY_ENTRY:
            return ()
        if tree.head in ("sum", "prod"):
            indices = (*indices, *names_in(tree.args[1]))
        found = [x for arg in tree.args if (x := self.labels(arg, indices))]
        worded = {x for x in found if not x[0].isdigit()}
        if len(set(map(len, found))) > 1 or len(worded) > 1:
            listed = " and ".join(dict.fromkeys(f"({', '.join(x)})" for x in found))
            raise InputError(f"its sequences have the entries {listed}. Give them the same.")
        return next(iter([*worded, *found]), ())

    def bound(self, tree: Expr, label: str = "", labels: Labels = ()) -> Expr:
        """The tree, or one entry of it. Only its outermost rounding or sign is left undone."""
        context = Context(label, labels, self.free)
        if isinstance(tree, Op) and tree.head in ("round()", "sign()"):
            return self._stepped(tree, context)
        return self._bound(tree, context)

    def _bound(self, tree: Expr, context: Context) -> Expr:
        self._work += 1
        if self._work > 10 * MAX_NODES:
            raise TooLarge("this has too many terms to write out")
        if isinstance(tree, Name):
            return context.indices.get(tree.text) or self._number(tree.text, context)
        if not isinstance(tree, Op):
            return tree
        if tree.head in _LISTS and context.label:
            entry = tree.args[context.labels.index(context.label)]
            return self._bound(entry, Context("", (), context.indices))
        if tree.head in ("sum", "prod"):
            return self._series(tree, context)
        if tree.head == "entry":
            return self._entry(tree, context)
        if tree.head == "lookup":
            return self._bound(self._looked_up(tree), context)
        if tree.head.endswith("()") and tree.head not in _LISTS:
            return self._call(tree, context)
        bound = Op(tree.head, tuple(self._bound(x, context) for x in tree.args))
        is_indexed = any(isinstance(context.indices.get(name), Num) for name in names_in(tree))
        return _tidied(bound) if is_indexed else bound

    def _number(self, typed: str, context: Context) -> Name:
        name = self.names.find(typed)
        if isinstance(meaning := self.names[name], Name):
            return meaning
        if isinstance(meaning, Numbers) and context.label:
            return meaning.entries[context.labels.index(context.label)]
        if isinstance(meaning, Numbers):
            remedy = f"Use an entry, such as {meaning.entries[0].text}, or sum({name})."
            raise InputError(f"{name} is a sequence. {remedy}")
        if isinstance(meaning, Table):
            row = next(iter(meaning.rows.values())).name
            raise InputError(f"{name} is a table. Use a row, such as {row}, or dot({name}, v).")
        remedy = f"For a formula that depends on a word, write by: {name}, and its cases."
        raise InputError(f"{name} is not a number. {remedy}")

    def _entry(self, tree: Op, context: Context) -> Expr:
        name = names_in(tree.args[0])[0]
        if not isinstance(sequence := self.names[name], Numbers):
            raise InputError(f"{name} is not a sequence, so it has no entries.")
        self.hidden.append(index := self._bound(tree.args[1], context))
        if (label := str(_whole(index))) not in sequence.labelled:
            raise Undefined(f"there is no {name}_{label}")
        return sequence.labelled[label]

    def _looked_up(self, lookup: Op) -> Name:
        """`Q(B,left)` for `Q(B,a)`, where `a` is left."""
        words = {canonical(name): name for name in self.names.words}

        def word(index: str) -> str:
            if not (name := words.get(canonical(index))):
                return index
            self.hidden.append(Name(name))
            return self.names.word(name)

        parts = symbol(names_in(lookup)[0])
        found = parts._replace(label=word(parts.label), arguments=tuple(map(word, parts.arguments)))
        if found.stem in self.names.spellings and len(found.indices) == 1:
            return Name(entry_name(found.stem, found.indices[0]))
        return Name(str(found))

    def _table_of(self, tree: Op) -> Table | None:
        """That of `dot(P, v)` or `max(Q)`, which go row by row."""
        first = tree.args[0] if tree.head.endswith("()") else None
        meaning = self.names.declared.get(first.text) if isinstance(first, Name) else None
        return meaning if isinstance(meaning, Table) else None

    def _call(self, tree: Op, context: Context) -> Expr:
        function, arguments = tree.head.removesuffix("()"), tree.args
        if (table := self._table_of(tree)) and context.label:
            row = list(table.rows.values())[context.labels.index(context.label)]
            arguments = (Name(row.name), *arguments[1:])
        if function == "if":
            self.tests.append(test := require_test(self._bound(arguments[0], context)))
            return self._bound(arguments[1 if is_met(test) else 2], context)
        if function in ("round", "sign"):
            self.hidden.append(stepped := self._stepped(tree, context))
            return Num(evaluate(stepped).number)
        whole = arguments[0] * arguments[1] if function == "dot" else joined("[]", arguments)
        labels = self.labels(whole, context.indices)
        if not labels:
            raise InputError(f"{function} needs a sequence, or a list such as [a, b].")
        terms = [self._bound(whole, Context(x, labels, context.indices)) for x in labels]
        if function == "count":
            self.tests += (tests := list(map(require_test, terms)))
            return lift(sum(map(is_met, tests)))
        if function == "norm":
            return op("sqrt", total(x**2 for x in terms))
        if function in ("sum", "dot", "mean"):
            return mean(terms) if function == "mean" else total(terms)
        return joined("*" if function == "prod" else function, terms)

    def _stepped(self, tree: Op, context: Context) -> Op:
        """A sign, or a rounding with its places. Either needs a number."""
        evaluate(inner := self._bound(tree.args[0], context))
        if tree.head == "sign()":
            return op("sign", inner)
        places = _whole(self._bound(tree.args[1], context)) if tree.args[1:] else 0
        if not 0 <= places <= MAX_PLACES:
            raise InputError(f"round to between 0 and {MAX_PLACES} places.")
        return op("round", inner, places)

    def _series(self, tree: Op, context: Context) -> Expr:
        """A sum or product. It is written out, unless its terms are plain arithmetic on numbers."""
        body, index = tree.args[0], names_in(tree.args[1])[0]
        first, last = (self._bound(x, context) for x in tree.args[2:])

        def term(k: Expr) -> Expr:
            return self._bound(body, context._replace(indices={**context.indices, index: k}))

        if not any(head == "entry" or head.endswith("()") for head in heads_in(body)):
            kept = op(tree.head, term(Name(index)), Name(index), first, last)
            is_open = last == INFINITY or variables_in(put_in(last - first))
            if is_open or not variables_in(put_in(kept)):
                return kept
        self.hidden += [first, last]
        terms, size = [], 0
        for k in range(_whole(first), _whole(last) + 1):
            terms.append(term(lift(k)))
            if (size := size + len(walk(terms[-1]))) > MAX_NODES:
                raise TooLarge("this has too many terms to write out")
        return total(terms) if tree.head == "sum" else joined("*", terms or [ONE])


def is_test(tree: Expr) -> bool:
    """Whether it is a relation, or relations that are joined by `and` and `or`."""
    if isinstance(tree, Op) and tree.head in ("and", "or"):
        return all(map(is_test, tree.args))
    return isinstance(tree, Op) and tree.head in RELATIONS


def require_test(tree: Expr) -> Op:
    if not isinstance(tree, Op) or not is_test(tree):
        raise InputError("compare two values, as in a < b or a != b.")
    return tree


def is_met(test: Expr) -> bool:
    assert isinstance(test, Op)
    if test.head in RELATIONS:
        return holds(test)
    return (all if test.head == "and" else any)(map(is_met, test.args))


def _whole(expr: Expr) -> int:
    if (number := evaluate(expr).number).q != 1:
        raise Undefined("an index must be a whole number")
    return int(number.p)


def _tidied(tree: Op) -> Expr:
    """A piece of a term whose index is put in, as a person would write it: no `gamma^(1 - 1)`."""
    if tree.head in ("+", "-", "*") and all(isinstance(x, Num) for x in _operands(tree)):
        return Num(evaluate(tree).number)
    if tree.head == "^" and isinstance(exponent := tree.args[1], Num) and exponent.value.q == 1:
        return power(tree.args[0], int(exponent.value.p))
    return joined("*", [x for x in tree.args if x != ONE] or [ONE]) if tree.head == "*" else tree


def _operands(tree: Op) -> list[Expr]:
    return [x.args[0] if isinstance(x, Op) and x.head == "-" else x for x in tree.args]
