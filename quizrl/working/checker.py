"""Going through a working: setting up its problem, and judging each statement."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from quizrl.errors import InputError
from quizrl.notation.names import canonical
from quizrl.notation.tokens import MAX_LENGTH, Unreadable, clean
from quizrl.notation.tree import Name, Num, Rational
from quizrl.working.chains import Judge
from quizrl.working.following import Following
from quizrl.working.ledger import Ledger
from quizrl.working.problems.problem import Problem
from quizrl.working.problems.returns import Returns, at_time
from quizrl.working.reading import Chain, Member, Reader
from quizrl.working.report import GIVEN, SKIPPED, Finding, Line, LineVerdict, Report, weightiest
from quizrl.working.scope import Names
from quizrl.working.setup import Place, Setup, setting_lines
from quizrl.working.statements import (
    EQUALS,
    SETUP,
    SIGN,
    has_bullets,
    looks_like_mathematics,
    statements,
    wrapped,
)
from quizrl.working.unknowns import Unknowns
from quizrl.working.words import Words

MAX_LINES = 2000

_COMMENT = re.compile(r"#.*|^\s*%.*")
_NAMED_CONDITION = re.compile(r"\s*([^\s:=<>]{1,20})\s*[:=](?=.*[<>≤≥=])")
_FAULTS = (LineVerdict.WRONG, LineVerdict.UNCLEAR)


def check(
    text: str,
    source: str = "the working",
    folder: Path | str | None = ".",
    bank: Path | str | None = None,
    hint: bool = False,
    mdp: str = "",
) -> Report:
    """A verdict for each line. Raises `InputError` where the problem cannot be set up.

    An MDP file is looked for in `folder`. With None, the text may name no file. `mdp` is the
    text of an MDP file, to use in place of any that is named. With `hint`, no message gives a value
    away.
    """
    lines = text.splitlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"{source} has more than {MAX_LINES:,} lines. Check it in pieces.")
    written = {n: _COMMENT.sub("", line).rstrip() for n, line in enumerate(lines, start=1)}
    written = {n: line for n, line in written.items() if line.strip()}
    if not written:
        raise InputError(
            f"{source} is empty. Start with lines such as gamma = 0.5 and rewards = 1, 2."
        )
    place = Place(None if folder is None else Path(folder), Path(bank) if bank else None, mdp)
    try:
        checker = _Checker(written, place)
        found = list(checker.findings())
    except InputError as error:
        raise InputError(f"{source}, {error}") from None
    if first := next((entry for entry in found if entry[1].verdict in _FAULTS), None):
        found[found.index(first)] = first[0], _with_convention(checker, *first)
    return Report([line for group, finding in found for line in _spread(finding, group, hint)])


def _with_convention(checker: "_Checker", group: Mapping[int, str], finding: Finding) -> Finding:
    """The first fault, with the convention of another course if that makes it right."""
    for name, value in checker.alternatives:
        again = _Checker(checker.lines, checker.setup.place, {name: value})
        try:
            fault = next((lines for lines, x in again.findings() if x.verdict in _FAULTS), None)
        except InputError:
            continue
        if fault is None or min(fault) > min(group):
            said = (
                f" {'This line' if fault else 'The working'} is right under another convention. "
                f"If that is your course's, add below the problem: {name} = {value}"
            )
            message, hint = (f"{x.rstrip('.')}.{said}" for x in (finding.message, finding.for_hint))
            return replace(
                finding, message=message.replace("?.", "?"), hint=hint.replace("?.", "?")
            )
    return finding


def _spread(finding: Finding, group: Mapping[int, str], hint: bool) -> Iterator[Line]:
    """The lines of a wrapped statement. Its finding goes on the one that it points at."""
    start, at = 0, finding.at or 0
    for number, line in group.items():
        if start <= at <= start + len(line):
            place = None if finding.at is None else at - start
            message = finding.for_hint if hint else finding.message
            yield Line(number, line, finding.verdict, message, place)
        else:
            yield Line(number, line, LineVerdict.SKIPPED, "checked with the line next to it", None)
        start += len(line) + 1


class _Checker:
    def __init__(
        self, lines: Mapping[int, str], place: Place, forced: Mapping[str, str] | None = None
    ) -> None:
        self.lines, self.settings = lines, setting_lines(lines, place)
        whole = "\n".join(clean(line[:MAX_LENGTH]) for line in lines.values())
        self.setup = Setup(place, whole, forced or {})
        self.is_listed = has_bullets(lines.values())
        self.alternatives: list[tuple[str, str]] = []  # of the problem of the first fault
        self.ledger = Ledger()
        self.problem: Problem | None = None
        self._begin(None, None)

    def _begin(self, problem: Problem | None, gamma: Rational | None) -> None:
        """Begin again with this problem. The student's own names stay."""
        spent = {"gamma", *(self.problem.values if self.problem else ())}
        kept = {name: x for name, x in self.ledger.right.items() if name not in spent}
        self.problem, ledger = problem, self.ledger.continued(kept)
        self.ledger, ledger.right = ledger, kept | (problem.values if problem else {})
        if gamma is not None:
            ledger.exact |= {1 - gamma, *(gamma**n for n in range(1, 9))}
            ledger.define("gamma", Num(gamma))
        if problem:
            ledger.domains, ledger.terms = problem.variables, set(map(abs, problem.terms()))
        ledger.exact |= {x.value for x in ledger.right.values() if isinstance(x, Num)}
        self.scope = Names(problem, list(kept))
        self.following = following = Following(ledger, problem, self.scope) if problem else None
        self.reader, self.judge = Reader(self.scope, ledger, problem), Judge(ledger, following)
        if following:
            following.diagnoses = not self.setup.forced
        self.unknowns = Unknowns(ledger, following, self.lines)
        self.words = Words(following, self.scope) if following else None
        self.above: Chain | None = None  # what a line that starts with `=` continues

    def findings(self) -> Iterator[tuple[Mapping[int, str], Finding]]:
        is_sound = True
        for group in wrapped(self.lines, self.settings):
            finding = self._line(min(group), " ".join(group.values()))
            if is_sound and finding.verdict in _FAULTS:
                is_sound = False
                self.alternatives = list(self.problem.alternatives()) if self.problem else []
            yield group, finding
        self._settle()

    def _settle(self) -> None:
        """Bring the problem, and what the mistakes imply for it, up to date."""
        if self.setup.is_stale:
            try:
                self._begin(*self.setup.problem())
            except InputError as error:
                raise InputError(f"line {self.setup.line}: {error}") from None
        if self.following:
            self.following.refresh()

    def _line(self, number: int, line: str) -> Finding:
        if number in self.settings:
            self.setup.take(number, self.settings[number])
            return GIVEN
        if len(line) > MAX_LENGTH:
            return Finding(LineVerdict.UNCLEAR, f"this is longer than {MAX_LENGTH:,} characters")
        if not SETUP.search(line) and SIGN.search(line):
            self._settle()  # so that its names are not taken for prose
        is_one = len(EQUALS.findall(line)) < 2
        if self.words and is_one and (finding := self.words.judge(number, line)):
            return finding
        return weightiest(
            [self._statement(number, x) for x in statements(line, self.scope, self.is_listed)]
        )

    def _statement(self, number: int, text: str) -> Finding:
        is_sought = "gamma" in self.unknowns.conditions.latest and not self.setup.is_stale
        if (setup := SETUP.fullmatch(text)) and not (
            is_sought and "gamma" in canonical(setup["name"])
        ):
            try:
                if self.setup.take_statement(number, setup["name"], setup["value"]):
                    return GIVEN
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
        if not SIGN.search(text) and not looks_like_mathematics(text) and len(text.split()) > 1:
            return SKIPPED
        self._settle()
        try:
            if finding := self.words and self.words.judge(number, text):
                return finding
            if not SIGN.search(text):
                return self._without_sign(number, text)
            if isinstance(self.problem, Returns) and at_time(text, 0) != text:
                return self._general_rule(number, text, self.problem)
            return self._chain(number, text)
        except (Unreadable, ArithmeticError) as trouble:
            self.above = None
            return Finding(LineVerdict.UNCLEAR, str(trouble), getattr(trouble, "at", None))

    def _chain(self, number: int, text: str) -> Finding:
        named = _NAMED_CONDITION.match(text)
        name = self.scope.find(named[1]) if named else None
        about = name.text if name and self.problem and name.text in self.problem.conditions else ""
        if named and about:
            text = text[named.end() :].rjust(len(text))
        chain = replace(self.reader.chain(number, text, self.above), about=about)
        first, rest = self.unknowns.judge(self.judge.as_bound(chain))
        findings, self.above = [first] if first else [], rest
        if rest and (rest.defines or len(rest.members) > 1):
            finding, self.above = self.judge.judge(rest)
            findings.append(finding)
        if isinstance(chain.subject, Name) and chain.defines:
            self.scope.add(chain.subject)
        if findings == [GIVEN] and (value := self.ledger.number(chain.members[0].tree)):
            self.ledger.exact.add(value)
        return weightiest(findings)

    def _without_sign(self, number: int, text: str) -> Finding:
        if name := self.scope.find(text.strip(" :")):  # the next line may start with =
            self.above = Chain(number, [Member(name)], name)
        elif looks_like_mathematics(text):
            example = next(iter(self.problem.steps), "x") if self.problem else "x"
            return Finding(
                LineVerdict.UNCLEAR, f"this has no = sign: write it as in {example} = 14"
            )
        return SKIPPED

    def _general_rule(self, number: int, text: str, problem: Returns) -> Finding:
        """A line about G_t is checked at the first two times, against the right values."""
        for t in range(min(2, len(problem.steps) - 1)):
            ledger = Ledger()
            ledger.right = dict(self.ledger.right)
            chain = Reader(self.scope, ledger, problem).chain(number, at_time(text, t), None)
            finding, _ = Judge(ledger, Following(ledger, problem, self.scope)).judge(chain)
            if finding.verdict in _FAULTS:
                return replace(finding, message=f"at t = {t}, {finding.message}")
        return Finding(LineVerdict.OK, "holds for the first times of this problem")
