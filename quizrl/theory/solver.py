"""What a solver of the Python API returns, and how its arguments are read."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, wraps
from types import UnionType
from typing import Annotated, Any, Literal, SupportsFloat, TypeAlias, Union, get_args, get_origin

from quizrl.errors import InputError
from quizrl.notation.inputs import read, read_option
from quizrl.notation.names import Scope
from quizrl.notation.symbolic import to_sympy
from quizrl.notation.tree import Expr, Name, Rational, lift, put_in, valued
from quizrl.theory.arguments import Argument
from quizrl.worksheet import Sheet, Step, solution

Numeric: TypeAlias = SupportsFloat | str  # 0.9, "9/10" and Fraction(9, 10) are the same number

SHOWN_FIRST, SHOWN_LAST = 60, 20  # the steps of a long run that a notebook shows


class Solution(Mapping[str, Any]):
    """The `answer`, and each step's value by its name, as SymPy objects or tuples of words."""

    def __init__(self, steps: dict[str, Step], result: object, notes: Sequence[str] = ()) -> None:
        """`notes` say what was assumed in reading the arguments."""
        self.steps, self._result, self.notes = steps, result, notes

    @cached_property
    def answer(self) -> Any:
        return _symbolic(self._result)

    def __getitem__(self, name: str) -> Any:
        found = Name(name) if name in self.steps else Scope(map(Name, self.steps)).find(name)
        if found is None:
            raise KeyError(name)
        return _symbolic(self.steps[found.text].value)

    def __iter__(self) -> Iterator[str]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return "\n".join([f"Solution({self.answer})", *self.notes])

    def __str__(self) -> str:
        """The working as plain text."""
        from quizrl.render.plain_text import plain as as_text  # slow to import

        return "\n".join(map(as_text, self._repr_markdown_().split("\n\n")))

    def _repr_markdown_(self) -> str:
        return "\n\n".join([*self.notes, self._working()])

    def _working(self) -> str:
        steps = list(self.steps.values())
        if (hidden := len(steps) - SHOWN_FIRST - SHOWN_LAST) <= SHOWN_LAST:
            return solution.worked(steps, set())
        first, last = (
            solution.worked(x, set()) for x in (steps[:SHOWN_FIRST], steps[-SHOWN_LAST:])
        )
        return f"{first}\n\n*{hidden:,} steps are left out here. `steps` has them all.*\n\n{last}"


def solver(work: Callable[..., object]) -> Callable[..., Solution]:
    """The documented form of a function of a sheet, whose result is the solution's `answer`.

    A parameter annotated `Annotated[TYPE, ARGUMENT]` (see `arguments`) is read by that declaration,
    its default too, and an error names it. Where TYPE has `Name`, the number comes under the
    parameter's name, less a final underscore. A `Literal` is read as one of its words.
    None is passed on where it is the default, and so is any other parameter.
    """
    parameters = list(inspect.signature(work, eval_str=True).parameters.values())[1:]
    shown = [x.replace(annotation=x.empty) if _declaration(x) else x for x in parameters]
    signature = inspect.Signature(shown, return_annotation=Solution)

    @wraps(work)
    def solve(*args: object, **options: object) -> Solution:
        call, sheet = signature.bind(*args, **options), Sheet.plain()
        call.apply_defaults()
        try:
            values = {x.name: _read(x, call.arguments[x.name]) for x in parameters}
            result = work(sheet, **values)
        except ArithmeticError as error:
            raise InputError(f"{work.__name__} cannot solve this: {error}") from None
        notes = [note for x in (*values.values(), result) for note in getattr(x, "notes", ())]
        return Solution(sheet.steps, result, notes)

    vars(solve)["__signature__"] = signature
    return solve


def _declaration(parameter: inspect.Parameter) -> tuple[Any, Argument[Any]] | None:
    """The TYPE and the ARGUMENT of its annotation, which may be followed by `| None`."""
    for hint in (parameter.annotation, *_alternatives(parameter.annotation)):
        if get_origin(hint) is Annotated:
            return get_args(hint)[0], get_args(hint)[1]
    return None


def _read(parameter: inspect.Parameter, value: object) -> object:
    name, hint = parameter.name.removesuffix("_"), parameter.annotation
    if value is None and parameter.default is None:
        return None
    if declaration := _declaration(parameter):
        wanted, argument = declaration
        found = read(name, argument.read, value)
        return valued(name, found) if Name in (wanted, *_alternatives(wanted)) else found
    return read(name, read_option, value, get_args(hint)) if get_origin(hint) is Literal else value


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else ()


def _symbolic(result: Any) -> Any:
    """The same dicts, lists and tuples, with SymPy objects for their trees."""
    if isinstance(result, Expr | Rational):
        return to_sympy(put_in(lift(result)))
    if isinstance(result, Mapping):
        return {key: _symbolic(item) for key, item in result.items()}
    if isinstance(result, list | tuple):
        return getattr(result, "_make", type(result))(map(_symbolic, result))
    return result
