"""Checking a document: each exercise against the fairest version of its problem."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from quizrl.errors import InputError
from quizrl.files import read_bytes
from quizrl.notation.tree import Rational
from quizrl.reading.chains import Chain, Reader
from quizrl.reading.documents import Document, text_of
from quizrl.reading.headings import Section, sections
from quizrl.working.findings import AGREES, unclear
from quizrl.working.ledger import Definition
from quizrl.working.outcomes import outcome_of
from quizrl.working.passes import JudgedChains, PlacedFinding
from quizrl.working.report import Report
from quizrl.working.rules import rule_findings
from quizrl.working.setup import Setup, Stretch, posed, stretches
from quizrl.working.sources import Settings, Sources, on_line

if TYPE_CHECKING:
    from quizrl.working.textbooks import Candidates

MAX_PROBLEMS = 500
MAX_CARRIED_OVER = 200  # definitions, from one exercise to the next

_SPLIT_IT = "Check it in pieces."
_CONVENTION = "This line is right under another convention. If that is your course's,"
_FILE_NAME = re.compile(r"[^=\n]+\.[A-Za-z]{2,8}")


def check(
    text: str | Path,
    source: str = "the working",
    folder: Path | str | None = ".",
    bank: Path | str | None = None,
    hint: bool = False,
    mdp: str = "",
    problem: str = "",
    book: str = "",
) -> Report:
    """A verdict for each line of a text or a file. The report is true if the working passes.

    `problem` is FAMILY[:SEED] or BOOK:NUMBER. With `book`, each heading names its exercise.
    Raises `InputError` where the problem cannot be set up. An MDP file is looked for in `folder`,
    or beside a working that is a file. With None, the text may name no file. `mdp` is the text of
    an MDP file, to use in place of any that is named. With `hint`, no message gives a value away.
    """
    if isinstance(text, Path):
        folder, source = text.parent if folder == "." else folder, str(text)
        text = text_of(read_bytes(text), source)
    elif _FILE_NAME.fullmatch(text.strip()):
        remedy = "Give the file's text, or in Python its Path."
        raise InputError(f"{source} is only the name of a file. {remedy}")
    if not text.strip():
        remedy = "Start with lines such as gamma = 0.5 and rewards = 1, 2."
        raise InputError(f"{source} is empty. {remedy}")
    if problem and book:
        raise InputError("give a problem or a book, not both.")
    if book:
        from quizrl import books  # slow to import

        books.exercises(book := book.casefold())
    sources = Sources(None if folder is None else Path(folder), Path(bank) if bank else None, mdp)
    try:
        document, reports = Document(text, source), []
        found = sections(document, source, book == "caltech")
        for reads_entries in (True, False):  # V(A) = 0.5 is a given, unless it is better a result
            setup = Setup(document, sources, reads_entries, problem)
            checker = _Checker(setup, found, book)
            report = checker.report(hint)
            if likely := "" if book or problem else report.likely_book:
                report = checker.report(hint, likely) if checker.differs_in(likely) else report
            reports.append(replace(report, book_to_name=likely))
            if reports[-1] or not setup.has_entries:
                break
    except InputError as error:
        joint = "," if str(error).startswith("line") else ":"
        raise InputError(f"{source}{joint} {error}") from None
    is_checked = any(line.verdict not in ("given", "skipped") for line in reports[0].lines)
    return reports[0] if is_checked and not reports[-1] else reports[-1]


class _Checker:
    def __init__(self, setup: Setup, found: list[Section], book: str) -> None:
        self.setup, self.sections, self.book, self.problems = setup, found, book, 0
        self._candidates: dict[Reader, Candidates] = {}  # for each section that may be a book's
        self.named = found if setup.named else []  # the sections that the named problem is for
        if exercise := setup.named.get("exercise"):
            digits = exercise.number.rpartition("-")[2]
            numbers = (digits, digits.partition(".")[2] if exercise.book == "caltech" else digits)
            self.named = [x for x in found if x.heading and x.heading.number in numbers]
        if setup.named and (len(found) < 3 or self.named in ([], found)):
            heading, document = found[-1].heading if len(found) == 2 else None, setup.document
            whole = Section(heading, document.rows, range(len(document.places)))
            self.sections = self.named = [whole]
        self.readers = [Reader(setup.document, setup.rest(x.rows)) for x in self.sections]

    def differs_in(self, likely: str) -> bool:
        """Whether knowing the book would make any section of the last report another exercise."""
        return any(x.best(likely) is not x.best() for x in self._candidates.values())

    def report(self, hint: bool, likely: str = "") -> Report:
        """`likely` is the book that the file's exercises seem to be from."""
        top: Settings = {}  # above the first heading
        last: Settings = {}
        outcomes, definitions, self.problems = [], dict[str, Definition](), 0
        for section, reader in zip(self.sections, self.readers, strict=True):
            is_named = section in self.named
            start = self.setup.named if is_named else _inherited(top, last, reader.chains)
            found, judged = stretches(self.setup, section.rows, reader.chains, start), []
            settings = {**start, **found[-1].settings}
            if of_book := self._of_book(section, reader, settings, likely):
                judged, last = [of_book], {}
            else:
                for stretch in found:
                    judged.append(self._checked(stretch, reader, definitions))
                    definitions, now = judged[-1].definitions, stretch.settings
                    last = last if posed(last) and not (posed(now) or "gamma" in now) else now
            is_top = not section.heading and not any(x.compared for x in judged)
            top = last if is_top else top
            latest = list(definitions.items())[-MAX_CARRIED_OVER:]
            definitions = {name: x.below_heading(is_top) for name, x in latest}
            general = _general_findings(reader, settings)
            outcomes.append(outcome_of(section, self.setup, reader.chains, judged, general, hint))
        lines = [line for outcome in outcomes for line in outcome.lines]
        is_preamble = len(outcomes) > 1 and outcomes[0].verdict == "not checked"
        return Report(lines, outcomes[is_preamble:])

    def _of_book(
        self, section: Section, reader: Reader, settings: Settings, likely: str
    ) -> JudgedChains | None:
        """The section as a book's exercise, if it is named as one or proves to be one."""
        heading, exercise = section.heading, settings.get("exercise")
        may_be = heading and (self.book or heading.assignment or not heading.number.isdigit())
        is_taken = self.setup.named or settings.keys() & {"mdp", "problem"}
        if not exercise and (is_taken or not may_be):
            return None
        from quizrl.working import textbooks  # slow to import

        own = (self.setup.settings.get(row.index, {}).get("rewards") for row in section.rows)
        rewards = next(filter(None, own), None)
        if exercise:
            return textbooks.against(exercise, reader, rewards)
        if heading and reader not in self._candidates:
            self._candidates[reader] = textbooks.Candidates(heading, self.book, reader, rewards)
        return self._candidates[reader].best(likely)

    def _checked(
        self, stretch: Stretch, reader: Reader, definitions: Mapping[str, Definition]
    ) -> JudgedChains:
        """The chains judged. A line that another convention makes right is unclear, not wrong."""
        self.problems += bool(posed(stretch.settings))

        def under(conventions: Settings, trial_line: int = -1) -> JudgedChains:
            with on_line(stretch.line):
                if self.problems > MAX_PROBLEMS:
                    raise InputError(f"a working has at most {MAX_PROBLEMS} problems. {_SPLIT_IT}")
                problem = self.setup.sources.problem(stretch.settings, stretch.chains, conventions)
            problem.trial_line = trial_line
            return JudgedChains(problem, stretch.chains, reader, definitions)

        usual = under({})
        if not (fault := usual.first_fault):
            return usual
        for name, value in usual.problem.conventions:
            try:
                other = under({name: value}, fault.line)
            except InputError:
                continue
            is_right = any(x.line == fault.line and x.finding == AGREES for x in other.verdicts)
            is_sound = not other.first_fault or other.first_fault.line > fault.line
            if is_right and is_sound and other.agreed:
                advice = f"{_CONVENTION} add below the problem: {name} = {value}"
                noted = fault.finding.with_value(advice)
                noted = replace(noted, hint=f"{noted.hint} {advice}")
                kept = usual if usual.problem.states_conventions else other
                finding = noted if kept is usual else unclear(noted.message, advice)
                kept.verdicts.insert(0, fault._replace(finding=finding))
                return kept
        return usual


def _general_findings(reader: Reader, settings: Settings) -> list[PlacedFinding]:
    """The findings on an exercise's general rules and matrices."""
    gamma = settings.get("gamma")
    gamma = gamma if isinstance(gamma, Rational) and not settings.get("other gammas") else None
    findings = list(rule_findings(reader, gamma))
    if reader.may_have_matrices:
        from quizrl.working.matrices import matrix_findings  # slow to import

        findings += matrix_findings(Reader(reader.document, reader.rows, True), gamma)
    return findings


def _inherited(top: Settings, last: Settings, chains: Sequence[Chain]) -> Settings:
    """The settings that an exercise starts with: the file's, or the last exercise's too."""
    names, heads = [x for chain in chains for x in chain.symbols], {x.head for x in chains}
    uses_rewards = any(x.letter == "R" and x.time and str(x) not in heads for x in names)
    uses_values = any(x.letter in "vVqQ" and x.arguments for x in names)
    if (last.get("rewards") and uses_rewards) or ("mdp" in last and uses_values):
        return last
    gammas = [x["gamma"] for x in (last, top) if "gamma" in x and ("mdp" not in x or x is top)]
    first, *others = dict.fromkeys(gammas or [None])
    return {**top, "gamma": first, "other gammas": tuple(others)} if gammas else top
