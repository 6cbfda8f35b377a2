"""What a problem brings into a working: names, their right values, and their formulas."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from quizrl.answers import Kind
from quizrl.notation.names import canonical, name_parts
from quizrl.notation.tree import (
    RELATIONS,
    Expr,
    Name,
    Op,
    Rational,
    names_in,
    substitute,
    variables_in,
    walk,
)
from quizrl.working.headings import Place
from quizrl.working.statements import SIGN
from quizrl.worksheet import Step, Worksheet

GAMMA = Name("gamma")
SWEEP_LABEL = re.compile(
    r"^[^\w\n]*(?:(?:for|at|after) \$?)?(?:k ?= ?|sweep )([0-9]{1,3})[$* ]*(?:[:,]|\.?[* ]*$|\.\D)",
    re.IGNORECASE | re.MULTILINE,
)

_MOST_LISTED = 12
_STATE_VALUE = re.compile(r"\W*([vV]\([^()]+\))\s*[=≈]")


class Use(NamedTuple):
    """How a chain begins, which tells which version of an estimate it is about."""

    has_arrow: bool
    is_worked: bool  # it has more than a number
    comes_again: bool  # a later line states the name
    unfinished: str  # the step that the line above has left as a formula


class Problem:
    is_posed = True

    def __init__(self, worksheet: Worksheet) -> None:
        self.worksheet, self.steps = worksheet, worksheet.steps
        self.values: dict[str, Expr] = {}  # of givens and of steps
        self.givens: set[str] = set()  # to restate one of these is to check nothing
        self.variables: dict[str, str] = {}  # symbols that have no value, with their domains
        self.numbers: dict[str, Expr] = {}  # the values that those take in a numerical part
        self.unknowns: set[str] = set()  # the names that its equations relate
        self.equations: dict[str, str] = {}  # the step that holds each name's own equation
        self.conditions: dict[str, Step] = {}
        self.kinds: dict[str, Kind[Any]] = {}  # of the steps that are asked
        self.parts: dict[str, list[str]] = {}  # those steps, by the letter of their part
        self.aliases: dict[str, str] = {}  # other spellings of names
        self.instances: dict[str, tuple[str, dict[str, Expr]]] = {}  # a step's formula at a number
        self.other_formulas: dict[str, Expr] = {}
        self.general: dict[str, Expr] = {}  # the formula N(M,delta), for an N that is a number
        self.vectors: dict[str, list[Name]] = {}  # w(1), with its entries w_0(1), w_1(1)...
        self.iterates: dict[str, list[str]] = {}  # N_1, N_2... of the N that they settle at
        self.terms: list[Rational] = []  # values with no name, which a sum may show rounded
        self.alternatives: list[tuple[str, str]] = []  # settings that another course may have
        self.sweep: int | None = None  # of the present line's label
        self._labelled, self.place = "", Place()  # that label's line, and those under it
        for step in self.steps.values():
            self._take(step)

    def _take(self, step: Step) -> None:
        value = step.value
        if isinstance(value, tuple):
            return
        if isinstance(value, Op) and value.head == "=":
            self.unknowns |= {name for name in names_in(value) if "(" in name}
            if isinstance(value.args[0], Name):
                self.equations.setdefault(value.args[0].text, step.name)
        elif isinstance(value, Op) and value.head in RELATIONS | {"and", "or"}:
            self.conditions[step.name] = step
        else:
            self.values[step.name] = value

    @cached_property
    def with_slips(self) -> Worksheet:
        """The worksheet, which at first may have been solved without them."""
        has_them = any(step.slips for step in self.steps.values())
        return self.worksheet if has_them else Worksheet(self.worksheet.solver)

    def formulas(self, name: str, steps: Mapping[str, Step] | None = None) -> Iterator[Expr]:
        """The ways in which the name follows from others, in the key or in another run."""
        steps = steps or self.steps
        if (step := steps.get(name)) and step.formula and name in self.values:
            yield step.formula
        if (step := steps.get(self.equations.get(name, ""))) and isinstance(step.formula, Op):
            yield step.formula.args[1]
        if name in self.other_formulas:
            yield self.other_formulas[name]

    def without_renamings(self, name: str) -> Iterator[Expr]:
        """The key's formula with w(3) for w(T): a student may stop where the key does."""
        for formula in self.formulas(name):
            used = (self.steps[x] for x in names_in(formula) if x in self.steps)
            if same := {x.name: x.formula for x in used if isinstance(x.formula, Name)}:
                yield substitute(formula, same)

    def local_values(self, subject: str) -> dict[str, Expr | None]:
        """Names that mean something else in this step: another value, or with None, any."""
        return {}

    def rewritten(self, subject: str, tree: Expr) -> Expr:
        """A member of the subject's chain, with what it leaves to be understood put in."""
        return tree

    @property
    def asked(self) -> list[str]:
        """The steps that the present part asks for."""
        return self.parts.get(self.place.part, [])

    def has(self, name: str) -> bool:
        return name in self.values or name in self.variables or name in self.aliases

    def is_result(self, name: str) -> bool:
        return name in self.steps or name in self.unknowns or name in self.instances

    def kind(self, name: str) -> Kind[Any] | None:
        """How the step is asked, or the step that it is an iterate of."""
        settled = (final for final, iterates in self.iterates.items() if name in iterates)
        return self.kinds.get(next(settled, name))

    def begin_line(self, line: str, place: Place) -> None:
        """The label `k = 2:` counts for its line, and for the formulas that stand under it."""
        self.place = place
        if label := SWEEP_LABEL.match(line):
            self.sweep, self._labelled = int(label[1]), line
        elif self.sweep is not None and _is_under(self._labelled, line):
            self._labelled += f"\n{line}"
        else:
            self.sweep = None

    def in_this_line(self, spelling: str) -> Name | None:
        """What such a label makes of this spelling."""
        return None

    def meanings(self, name: str, use: Use) -> list[str]:
        """The steps that a chain about this name may be about. The likeliest is first."""
        return [name]

    def rivals(self, name: str) -> list[str]:
        """Other steps that a student may call by this name, where nothing says which is meant."""
        return []

    def note_subject(self, name: str) -> None:
        """A chain is about this step."""

    def unfinished(self) -> list[str]:
        """The estimates whose latest value in the working is not their last."""
        return []

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        """The names, by the letter that they begin with."""
        stems: dict[str, list[str]] = {}
        for name in dict.fromkeys([*self.values, *self.steps]):
            if " " not in name:
                stems.setdefault(name_parts(name)[0].rstrip("'").casefold(), []).append(name)
        return stems

    def misnamed(self, name: str) -> str:
        """Why a name that looks like one of the problem's is not, if it does look like one."""
        if rivals := self.rivals(name):
            return f"{name} is not in this problem. Did you mean {' or '.join(rivals)}?"
        spelling = canonical(name).casefold()
        stem = spelling.partition("(")[0].rstrip("0123456789*'")
        alike = self._stems.get(stem, []) if stem != spelling or len(stem) > 1 else []
        every = {canonical(x).casefold(): x for names in self._stems.values() for x in names}
        near = get_close_matches(spelling, every, n=1, cutoff=0.5 if alike else 0.8)
        if not (alike or near or spelling in ("answer", "result")):
            return ""
        hint = f"Did you mean {every[near[0]]}?" if near else f"It has {listed(self.steps)}"
        return f"{name} is not in this problem. {hint}"


class Unposed(Problem):
    """Stands in where a working has no problem: it has no names and no steps."""

    is_posed = False

    def __init__(self) -> None:
        super().__init__(Worksheet(lambda sheet: None))

    def misnamed(self, name: str) -> str:
        return ""


def _is_under(labelled: str, line: str) -> bool:
    """Whether it follows a label that stands alone, is indented, or gives one more state."""
    first, label = labelled.partition("\n")[0], SWEEP_LABEL.match(labelled)
    if not (label and SIGN.search(line)) or ":" in line:
        return False
    is_indented = len(line) - len(line.lstrip()) > len(first) - len(first.lstrip())
    value = _STATE_VALUE.match(line)
    is_another = value and not re.search(rf"{re.escape(value[1])}\s*[=≈]", labelled)
    return bool(is_indented or is_another or not SIGN.search(first, label.end()))


def listed(names: Iterable[str]) -> str:
    names = [name for name in names if " " not in name]
    return ", ".join(names if len(names) <= _MOST_LISTED else [*names[:_MOST_LISTED], "..."])


def valued_names(step: Step) -> Iterator[Name]:
    """The names in a step's formulas that have a value."""
    for formula in filter(None, (step.formula, *(step.options or {}).values())):
        yield from (x for x in walk(formula) if isinstance(x, Name) and x.value)


def free_names(step: Step) -> list[str]:
    return [] if isinstance(step.value, tuple) else variables_in(step.value)
