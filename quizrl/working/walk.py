"""Going through a working: its sections, the lines that set a problem up, and the others."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from quizrl.notation.names import canonical
from quizrl.notation.tokens import MAX_LENGTH, clean
from quizrl.notation.tree import Name, Num, Rational
from quizrl.working import statements
from quizrl.working.claims import Claims
from quizrl.working.context import Context
from quizrl.working.exercises import Exercises
from quizrl.working.headings import Section, numbering, places, sections, without_heading
from quizrl.working.inheritance import Doubt, Inheritance, Reading
from quizrl.working.parts import Parts
from quizrl.working.problems.problem import SWEEP_LABEL, Problem, Unposed
from quizrl.working.problems.returns import Returns
from quizrl.working.report import AS_ENTRIES, GIVEN, SKIPPED, Finding, unclear, weightiest
from quizrl.working.scope import Names, Stated
from quizrl.working.setup import Setup
from quizrl.working.sources import Sources
from quizrl.working.statements import CASE, EQUALS, SETUP, SIGN

_DIGIT = re.compile("[0-9]")


class Working:
    """What all readings of a working share."""

    def __init__(self, lines: dict[int, str], comments: dict[int, str], sources: Sources) -> None:
        """A heading may be a comment, as in Markdown."""
        every = {n: x[:MAX_LENGTH] for n, x in sorted((comments | lines).items())}
        self.lines, self.sources = lines, sources
        self.text = "\n".join(clean(every[n]) for n in lines)
        self.sections, self.numbering = sections(every), numbering(every)
        self.places = places(every)
        self.stated = Stated({n: without_heading(every[n]) for n in lines})
        self.is_listed = statements.has_bullets(lines.values())


@dataclass(frozen=True)
class Assumptions:
    """What makes one reading of a working differ from another."""

    reads_entries: bool = True  # `V(A) = 0.5` among a family's givens is a starting value
    readings: Mapping[Section, Reading] = field(default_factory=dict)
    conventions: Mapping[str, str] = field(default_factory=dict)  # of another course


class Found(NamedTuple):
    lines: Mapping[int, str]  # one, or those that a sum is wrapped over
    finding: Finding
    problem: Problem
    doubts: list[Doubt]  # the latest first, if the finding is a fault
    revised: Mapping[int, Finding]  # the lines that this one shows in another light


class Walk:
    def __init__(self, working: Working, assumed: Assumptions) -> None:
        self.working, self.assumed = working, assumed
        self.setup = Setup(working.lines, working.text, working.sources, assumed.reads_entries)
        self.exercises = Exercises(self.setup, working.lines)
        self.inheritance = Inheritance(working.stated, assumed.readings)
        context = Context(problem := Unposed(), Names(problem, [], working.stated), {})
        self.claims = Claims(context, self.inheritance, self.exercises)
        self.parts: list[Parts] = []  # of each problem so far

    @property
    def context(self) -> Context:
        return self.claims.context

    def findings(self) -> Iterator[Found]:
        ahead = deque(self.working.sections)
        groups, places = (
            statements.wrapped(self.working.lines, self.setup.named),
            self.working.places,
        )
        parts = [places[min(group)].part for group in groups]
        for group, part, following in zip(groups, parts, [*parts[1:], ""], strict=True):
            number = min(group)
            while ahead and ahead[0].lines.start <= number:
                self._enter(ahead.popleft())
            finding = self._line(number, " ".join(group.values()))
            self.exercises.is_worked |= finding.is_result
            if finding == SKIPPED:
                self.context.formulas.release_functions()
            if finding.is_fault or (finding == SKIPPED and _DIGIT.search(group[number])):
                self.claims.parts.doubt()
            if part and part != following:
                self._settle_part(part)
            doubts = self.inheritance.doubts[::-1] if finding.is_fault else []
            revised, self.claims.revised = self.claims.revised, {}
            yield Found(group, finding, self.context.problem, doubts, revised)
        self._pose()  # a problem that no line uses must be sound too

    def _pose(self) -> None:
        """Make the problem, if its settings have changed."""
        if self.setup.changed:
            context = self.context.under(*self.setup.problem(self.assumed.conventions))
            context.following.diagnoses = not self.assumed.conventions
            self.claims = Claims(context, self.inheritance, self.exercises)
            self.parts.append(self.claims.parts)

    def _settle(self) -> None:
        """Bring the problem, and what the mistakes imply for it, up to date."""
        self._pose()
        self.context.following.refresh()

    def _settle_part(self, part: str) -> None:
        if "problem" in self.setup.settings:
            self._pose()
            self.claims.end_part(part)

    def _enter(self, section: Section) -> None:
        """Begin an exercise or a part."""
        exercises = self.exercises
        if exercises.is_worked or (section.is_exercise and exercises.top is not None):
            self._settle()
        self.inheritance.begin(section, self.context, exercises.is_worked)
        self.claims.begin(section.is_exercise)
        starts_over = self.assumed.readings.get(section) is Reading.STARTS_OVER
        if section.is_exercise and exercises.begin(section, self.context, starts_over):
            self.inheritance.doubt(section, Reading.STARTS_OVER)

    def _line(self, number: int, line: str) -> Finding:
        if number in self.setup.named:
            self.setup.take(number, self.setup.named[number])
            return AS_ENTRIES if number in self.setup.entry_lines else GIVEN
        if len(line) > MAX_LENGTH:
            return unclear(f"this is longer than {MAX_LENGTH:,} characters")
        if number in self.working.numbering:
            return SKIPPED
        if ":" in line:
            self.context.formulas.release_functions()
        line = without_heading(line)
        if not SETUP.search(line) and (SIGN.search(line) or SWEEP_LABEL.match(line)):
            self._settle()  # so that its names are not taken for prose
        self.context.problem.begin_line(line, self.working.places[number])
        text, case = line, CASE.match(line)
        if case and self.context.problem.is_posed and canonical(case["name"]) != "gamma":
            text = line[case.end() :].rjust(len(line))  # a label, which claims nothing
        if len(EQUALS.findall(text)) < 2 and (finding := self.claims.words.judge(number, text)):
            return finding
        pieces = statements.statements(text, self.context.scope, self.working.is_listed)
        return weightiest([self._statement(number, piece, line) for piece in pieces])

    def _statement(self, number: int, text: str, line: str) -> Finding:
        is_gamma_sought = "gamma" in self.claims.unknowns.conditions.latest
        if self.setup.take_statement(number, text, is_gamma_sought):
            return GIVEN
        if statements.is_prose(text):
            return SKIPPED
        is_episode = self.setup.take_episode(number, text, line)
        self._settle()
        problem = self.context.problem
        if not (is_episode and isinstance(problem, Returns)):
            return self.claims.judge(number, text, line)
        if not problem.rewards.cycle:
            self.context.ledger.right["T"] = Num(Rational(len(problem.steps) - 1))
            self.context.scope.add(Name("T"))
        return GIVEN
