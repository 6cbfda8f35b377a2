"""A formula in a question's file, whose faults are told with its line."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from quizrl.answers.formula_kind import is_value
from quizrl.bank.authored import grammar
from quizrl.bank.authored.binding import MAX_NODES, Binding, is_test, require_test
from quizrl.bank.authored.names import Names, NoValue
from quizrl.bank.authored.sequences import MAX_COUNT, Labels
from quizrl.bank.authored.spots import Spot
from quizrl.errors import InputError
from quizrl.notation.evaluate import HasVariable, TooLarge, Undefined
from quizrl.notation.tree import Expr, Num, Op, joined, walk

MAX_BITS = 3000  # in a value, so that it can be typed as an answer


@dataclass(frozen=True)
class Formula:
    """One formula, or a list of them that is a sequence."""

    spot: Spot
    owner: str  # what errors call it

    def __post_init__(self) -> None:
        texts = [item.data for item in self.spot.listed(MAX_COUNT)]
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise self.spot.error(f"{self.owner}: a formula is needed here, such as r/(1-gamma).")

    def tree(self, names: Names) -> Expr:
        """As it is written."""
        with self._with_line():
            trees = [grammar.read(x.data, names.vocabulary) for x in self.spot.listed(MAX_COUNT)]
        return joined("[]", trees)

    def is_test(self, names: Names) -> bool:
        return is_test(self.tree(names))

    def labels(self, names: Names, wanted: Labels | None = None) -> Labels:
        """Those of its entries, if it is a sequence. It must then be as long as `wanted`."""
        with self._with_line():
            labels = Binding(names).labels(self.tree(names))
            if labels and wanted is not None and len(labels) != len(wanted):
                raise InputError(f"it has {len(labels)} entries. Give {len(wanted) or 'one'}.")
        return labels

    def value(self, binding: Binding, label: str = "", labels: Labels = ()) -> Expr:
        """Its tree, or that of one entry, in which each name has its value."""
        with self._with_line():
            if not is_value(bound := binding.bound(self.tree(binding.names), label, labels)):
                raise InputError("give one formula, with no = or list in it.")
        return bound

    def values(self, names: Names, labels: Labels) -> list[Expr]:
        """A value for each label, or one if there is none."""
        self.labels(names, labels)
        return [self.value(Binding(names), label, labels) for label in labels or ("",)]

    def test(self, binding: Binding) -> Op:
        """Its relations, with their values. Those on sequences must hold at every entry."""
        tree, labels = self.tree(binding.names), self.labels(binding.names)
        with self._with_line():
            each = [binding.bound(require_test(tree), label, labels) for label in labels or ("",)]
            return require_test(joined("and", each))

    def _with_line(self) -> AbstractContextManager[None]:
        return self.spot.at(f"{self.owner}: ")


def require_short(value: Expr) -> None:
    """Refuse a value that is too long to print or to type."""
    nodes = walk(value)
    is_long = any(isinstance(x, Num) and x.value.height_bits() > MAX_BITS for x in nodes)
    if is_long or len(nodes) > MAX_NODES:
        raise TooLarge("its value is too long to write down")


@contextmanager
def errors_at(spot: Spot, owner: str, is_key: bool = True) -> Iterator[None]:
    """Put the spot's line on an arithmetic error. On a student's values, any error ends the run."""
    try:
        yield
    except InputError:
        if is_key:
            raise
        raise Undefined("a student's own choice has led to other steps") from None
    except ArithmeticError as error:
        if not is_key:
            raise
        if isinstance(error, HasVariable):
            remedy = "Put a number in for it first, in a step with at: {NAME: VALUE}."
            raise spot.error(f"{owner} needs numbers, and not a letter. {remedy}") from None
        raise NoValue(str(spot.error(f"{owner} cannot be worked out: {error}."))) from None
