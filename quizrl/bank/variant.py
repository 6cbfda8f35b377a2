"""One problem of a family, solved: its question, keys, worked solution and hints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Self

from quizrl.answers import Fit, Kind, Response
from quizrl.answers.text.boxes import join_cells
from quizrl.bank import author_errors as authors
from quizrl.bank.constants import shown_constants
from quizrl.bank.draws import Draws
from quizrl.bank.family import Family, MissingGiven, UnfitGivens
from quizrl.bank.question import Infinity, Part, Question
from quizrl.bank.working import working_of
from quizrl.errors import InputError
from quizrl.notation.printer import tex
from quizrl.notation.symbolic import to_sympy
from quizrl.notation.tree import Name, Rational, names_in
from quizrl.render.figures import Figure
from quizrl.worksheet import Rule, Step, Value, Worksheet, solution


@dataclass(frozen=True)
class Box:
    """One place for an answer."""

    step: str
    kind: Kind[Any]
    key: Value
    caption: str

    def fit(self, value: Value) -> Fit:
        """How another value of this step fits the key."""
        return self.kind.matches(self.key, Response((value,)))[0].fit

    @property
    def answer(self) -> str:
        """The key after its caption, as Markdown."""
        return self.kind.captioned(self.caption, self.key)


@dataclass(frozen=True)
class SolvedPart:
    label: str
    prompt: str
    boxes: tuple[Box, ...]
    weight: int
    columns: int = 0
    infinity: Infinity = ""
    statement: str = field(default="", compare=False, repr=False)  # of its whole problem

    def question(self, box: Box) -> str:
        """All the text that asks for this box, whose words an answer may use."""
        return f"{self.statement}. {self.prompt}. {box.caption}"

    @property
    def kind(self) -> str:
        """Its name in `--json`."""
        first = self.boxes[0].kind
        if len(self.boxes) == 1:
            return first.name
        return "policy" if first.form.is_picked else "vector"

    @property
    def is_wide(self) -> bool:
        """Whether its answer needs a long box."""
        return len(self.boxes) == 1 and self.boxes[0].kind.form.is_long

    @property
    def is_prose(self) -> bool:
        """Whether a person marks it."""
        return self.boxes[0].kind.form.is_prose

    @property
    def rubric(self) -> tuple[str, ...]:
        return self.boxes[0].kind.rubric

    @property
    def key(self) -> str:
        """The right answer, as a student could type it."""
        return join_cells([box.kind.printed(box.key) for box in self.boxes])

    @property
    def answer(self) -> str:
        """The right answer, as Markdown."""
        return "; ".join(box.answer for box in self.boxes)

    @property
    def exported_key(self) -> str:
        return join_cells([box.kind.export(box.key) for box in self.boxes])

    @property
    def typed_prompt(self) -> str:
        """The prompt for one who types letters, and has no buttons or tick boxes."""
        advice = self.boxes[0].kind.form.in_text if self.options else ""
        return f"{self.prompt} {advice}".rstrip()

    @property
    def full_prompt(self) -> str:
        """The prompt with its options or its boxes, for where those are not laid out."""
        blocks = [self.typed_prompt, *self.options]
        if len(self.boxes) > 1:
            blocks.append(", ".join(f"{box.caption} ?" for box in self.boxes))
        return "\n\n".join(blocks)

    @property
    def options(self) -> list[str]:
        """The lettered options to print under the prompt, if there are any."""
        kind = self.boxes[0].kind
        return [option.markdown for option in kind.buttons()] if kind.lettered else []


class Variant:
    is_own = False  # its givens are a user's, and none was drawn

    def __init__(self, family: Family, solved: Worksheet | None = None) -> None:
        self.family = family
        try:
            self.worksheet = solved or Worksheet(family.solve)
        except ArithmeticError as error:
            raise InputError(f"{family.id} cannot be solved for these givens: {error}") from None

    @classmethod
    def of(
        cls, family: type[Family], data: Mapping[str, Any], folder: Path | None = Path()
    ) -> Self:
        """The family on exactly these givens. None is drawn."""
        try:
            problem = family.reading(data, folder)
            problem.stored()
        except MissingGiven as error:
            raise UnfitGivens(f"{error}.", _givens_of(family)) from None
        except UnfitGivens as error:
            raise UnfitGivens(error.trouble, _givens_of(family)) from None
        variant = cls(problem)
        variant.is_own = True
        return variant

    @cached_property
    def question(self) -> Question:
        return self.checked_question()

    def checked_question(self) -> Question:
        question = self.family.ask()
        if fault := authors.fault(question, self.worksheet.steps):
            code = type(self.family).ask.__code__
            raise InputError(f"{code.co_filename}, line {code.co_firstlineno}: {fault}")
        return question

    @cached_property
    def parts(self) -> list[SolvedPart]:
        pairs = zip(self.question.parts, shown_constants(self.question), strict=True)
        return [self._solved(part_label(i), *pair) for i, pair in enumerate(pairs)]

    @property
    def statement(self) -> str:
        """The statement with the figure's table, for where no diagram can be shown."""
        return with_table(self.question.statement, self.question.figure)

    @property
    def defaults(self) -> dict[str, str]:
        """The numbers that its formulas use, but that the user did not give."""
        if not self.is_own:
            return {}
        family, steps = self.family, self.worksheet.steps.values()
        used = {
            name for step in steps if step.formula is not None for name in names_in(step.formula)
        }
        left_out = {
            name.rstrip("_"): getattr(family, name)
            for name, given in family.givens().items()
            if name not in family.values and not given.is_stated
        }
        return {
            k: str(x) for k, x in left_out.items() if k in used and isinstance(x, int | Rational)
        }

    @property
    def assumptions(self) -> list[str]:
        """Sentences on what was assumed in reading its givens."""
        return [note for x in self.family.values.values() for note in getattr(x, "notes", ())]

    @property
    def note(self) -> str:
        """Its `defaults` as Markdown, if it has any, and its `assumptions`."""
        listed = ", ".join(f"`{name}={value}`" for name, value in self.defaults.items())
        defaults = [f"Not given, so taken by default: {listed}."] * bool(listed)
        return " ".join(defaults + self.assumptions)

    @property
    def reasoning(self) -> Rational:
        """The share of its points that are for reasoning."""
        parts = self.question.parts
        weights = (part.weight for part in parts if part.reasoning or self.family.reasoning)
        return Rational(sum(weights), sum(part.weight for part in parts))

    @property
    def kinds(self) -> dict[str, Kind[Any]]:
        """Of each step that is asked."""
        return {box.step: box.kind for part in self.parts for box in part.boxes}

    @property
    def keys(self) -> dict[str, Any]:
        """Each asked step's key as a SymPy object, or as a tuple of actions or options."""
        boxes = (box for part in self.parts for box in part.boxes)
        return {b.step: b.key if isinstance(b.key, tuple) else to_sympy(b.key) for b in boxes}

    def blocks(self) -> list[str]:
        """The problem and its worked solution, as Markdown."""
        blocks = [self.note, self.statement]
        for part, working in zip(self.parts, self.solutions(), strict=True):
            blocks += [
                f"**({part.label})** {part.full_prompt}",
                working,
                f"**Answer:** {part.answer}",
            ]
        return list(filter(None, blocks))

    def _repr_markdown_(self) -> str:
        return "\n\n".join(self.blocks())

    def _solved(self, label: str, part: Part, constants: Mapping[str, str]) -> SolvedPart:
        boxes = []
        for name, kind in part.boxes:
            if kind.lettered:
                kind = kind.shuffled(Draws(f"{self.family.stored()} {label}").shuffled)
            sign = r"\colon" if kind.form.is_picked else "="
            caption = f"${tex(Name(name))} {sign}$" if part.caption is None else part.caption
            boxes.append(
                Box(name, kind.with_stated(constants), self.worksheet.steps[name].value, caption)
            )
        settings = part.weight, part.columns, part.infinity, self.question.statement
        return SolvedPart(label, part.prompt, tuple(boxes), *settings)

    def working(self) -> list[list[Step]]:
        """The steps of each part's solution."""
        return working_of(self.question, self.worksheet.steps).parts

    def solutions(self) -> list[str]:
        """The last goes on to the steps of dropped parts that no other solution has."""
        seen: set[Rule] = set()
        _, unasked = working_of(self.question, self.worksheet.steps)
        worked = [solution.worked(steps, seen) for steps in self.working()]
        if unasked:
            rest = worked[-1], "Also, though it is not asked:", solution.worked(unasked, seen)
            worked[-1] = "\n\n".join(filter(None, rest))
        return worked

    def hints(self) -> Iterator[tuple[str, str]]:
        """Each hint in turn, with the label of its part."""
        for part, steps in zip(self.parts, self.working(), strict=True):
            yield from ((part.label, hint) for hint in solution.hints(steps))


def with_table(statement: str, figure: Figure | None) -> str:
    return f"{statement}\n\n{figure.table}" if figure else statement


def part_label(index: int) -> str:
    """a to z, then aa, ab..."""
    return (part_label(index // 26 - 1) if index >= 26 else "") + ascii_lowercase[index % 26]


def _givens_of(family: type[Family]) -> str:
    givens = sorted(family.givens().values(), key=lambda given: given.default is not None)
    lines = [
        f"  {g.name.rstrip('_'):<12} {'(optional) ' if g.default else ''}{g.meaning}"
        for g in givens
    ]
    return "\n".join([f"The givens of {family.id}, each as NAME=VALUE:", *lines])
