"""Going through a working: setting up its problem, and judging each statement."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace

from quizrl.notation.names import canonical
from quizrl.notation.tokens import MAX_LENGTH, Unreadable, clean
from quizrl.notation.tree import Name, Num, Rational, substitute
from quizrl.working.chains import Judge
from quizrl.working.exercises import Exercises
from quizrl.working.following import Following
from quizrl.working.headings import Section, numbering, sections, without_heading
from quizrl.working.inheritance import Doubt, Inheritance, Reading, with_updates
from quizrl.working.ledger import Ledger
from quizrl.working.problems.problem import Problem, listed
from quizrl.working.problems.returns import Returns, at_time
from quizrl.working.reading import Chain, Member, Reader
from quizrl.working.report import (
    A_RULE,
    ARITHMETIC_ONLY,
    FAULTS,
    GIVEN,
    SKIPPED,
    Finding,
    LineVerdict,
    weightiest,
)
from quizrl.working.rules import without_rules
from quizrl.working.scope import Names, Stated
from quizrl.working.setup import Place, Setup, on_line, setting_lines
from quizrl.working.statements import (
    CASE,
    EQUALS,
    SETUP,
    SIGN,
    has_bullets,
    is_required,
    is_tried,
    looks_like_mathematics,
    statements,
    wrapped,
)
from quizrl.working.unknowns import Unknowns
from quizrl.working.words import Words

_NAMED_CONDITION = re.compile(r"\s*([^\s:=<>]{1,20})\s*[:=](?=.*[<>≤≥=])")
_AS_ENTRIES = Finding(LineVerdict.GIVEN, "read as given values, not as results")

Found = tuple[Mapping[int, str], Finding]  # of a line, or of the lines that a sum is wrapped over


class Working:
    """What all readings of a working share."""

    def __init__(self, lines: Mapping[int, str], comments: Mapping[int, str], place: Place) -> None:
        """A heading may be a comment, as in Markdown."""
        self.lines, self.place = lines, place
        every = {n: x[:MAX_LENGTH] for n, x in sorted({**comments, **lines}.items())}
        self.sections = sections(every)
        self.numbering = numbering(every)
        self.stated = Stated({n: without_heading(every[n]) for n in lines})


class Walk:
    def __init__(
        self,
        working: Working,
        forced: Mapping[str, str] | None = None,
        reads_entries: bool = True,
        readings: Mapping[Section, Reading] | None = None,
    ) -> None:
        lines, place = working.lines, working.place
        self.working, self.reads_entries, self.readings = working, reads_entries, readings or {}
        self.settings = setting_lines(lines, place, reads_entries)
        self.entry_lines = [n for x in self.settings.values() for n in x.get("entry_lines", ())]
        whole = "\n".join(clean(line[:MAX_LENGTH]) for line in lines.values())
        self.setup = Setup(place, whole, forced or {})
        self.exercises = Exercises(self.setup, lines, self.settings)
        self.inheritance = Inheritance(working.stated, self.readings)
        self.doubts: dict[int, list[Doubt]] = {}  # at each line that has a fault
        self.unposed: set[int] = set()  # the lines with results where there is no problem
        self.is_worked = False  # whether the present exercise has a result
        self.text = ""  # of the present line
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
            ledger.set_gamma(Num(gamma))
        if problem:
            ledger.domains, ledger.terms = problem.variables, set(map(abs, problem.terms()))
        ledger.exact |= {x.value for x in ledger.right.values() if isinstance(x, Num)}
        self.scope = Names(problem, list(kept), self.working.stated)
        self.following = following = Following(ledger, problem, self.scope) if problem else None
        self.reader, self.judge = Reader(self.scope, ledger, problem), Judge(ledger, following)
        if following:
            following.diagnoses = not self.setup.forced
        self.unknowns = Unknowns(ledger, following, self.scope)
        self.words = Words(following, self.scope) if following else None
        self.above: Chain | None = None  # what a line that starts with `=` continues
        self.loose = 0  # the line of the latest result, unless it was compared with the problem

    def findings(self) -> Iterator[Found]:
        is_sound, ahead = True, deque(self.working.sections)
        for group in wrapped(self.working.lines, self.settings):
            number = min(group)
            while ahead and ahead[0].lines.start <= number:
                self._enter(ahead.popleft())
            finding = self._line(number, " ".join(group.values()))
            self.is_worked |= finding.verdict not in (LineVerdict.GIVEN, LineVerdict.SKIPPED)
            if finding.verdict in FAULTS:
                self.doubts[number] = self.inheritance.doubts[::-1]
            if finding == SKIPPED:
                self.ledger.release_functions()
            if is_sound and finding.verdict in FAULTS:
                is_sound = False
                self.alternatives = list(self.problem.alternatives()) if self.problem else []
            yield group, finding
        self._settle()

    def _enter(self, section: Section) -> None:
        """Begin an exercise or a part."""
        if self.is_worked or (section.is_exercise and self.exercises.top is not None):
            self._settle()
        of_problem = {"gamma", *(self.problem.values if self.problem else ())}
        own = [name for name in self.ledger.right if name not in of_problem]
        self.inheritance.begin(section, self.ledger, own, self.is_worked)
        self.unknowns.begin(section.is_exercise)
        self.ledger.release_functions()
        self.above = None
        if section.is_exercise:
            self.exercises.end(self.problem, self.scope, self.is_worked)
            starts_over = self.readings.get(section) is Reading.STARTS_OVER
            if self.exercises.begin(section, self.ledger, starts_over):
                self.inheritance.doubt(section, Reading.STARTS_OVER)
            if not self.problem:
                self.ledger.wrong_numbers.clear()
            self.is_worked = False

    def uncompared(self) -> str:
        """What to say if the last result was never compared with the problem's answer."""
        if not self.following:
            return ""
        if self.loose and (names := self.following.unstated()):
            return (
                f"The arithmetic holds, but the result on line {self.loose} was never compared "
                f"with the problem's answer. Name it as the problem does: {listed(names)}."
            )
        if names := self.following.problem.unfinished():
            return f"The lines hold, but they stop before the last update of {listed(names)}."
        return ""

    def _settle(self) -> None:
        """Bring the problem, and what the mistakes imply for it, up to date."""
        if self.setup.is_stale:
            with on_line(self.setup.line):
                self._begin(*self.setup.problem())
        if self.following:
            self.following.refresh()

    def _line(self, number: int, line: str) -> Finding:
        if number in self.settings:
            self.setup.take(number, self.settings[number])
            return _AS_ENTRIES if number in self.entry_lines else GIVEN
        if len(line) > MAX_LENGTH:
            return Finding(LineVerdict.UNCLEAR, f"this is longer than {MAX_LENGTH:,} characters")
        if number in self.working.numbering:
            return SKIPPED
        if ":" in line:
            self.ledger.release_functions()
        self.text = line = without_heading(line)
        case = CASE.match(line)
        if not SETUP.search(line) and SIGN.search(line):
            self._settle()  # so that its names are not taken for prose
        if self.problem:
            self.problem.begin_line(line)
            if case and canonical(case["name"]) != "gamma":
                line = line[case.end() :].rjust(len(line))  # a label, which claims nothing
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
            with on_line(number):
                if self.setup.take_statement(number, setup["name"], setup["value"]):
                    return GIVEN
        if not SIGN.search(text) and not looks_like_mathematics(text) and len(text.split()) > 1:
            return SKIPPED
        with on_line(number):
            is_episode = self.setup.take_episode(number, text, self.text)
        self._settle()
        if is_episode and isinstance(self.problem, Returns):
            if not self.problem.rewards.cycle:
                self.ledger.right["T"] = Num(Rational(len(self.problem.steps) - 1))
                self.scope.add(Name("T"))
            return GIVEN
        try:
            if finding := self.words and self.words.judge(number, text):
                return finding
            if not SIGN.search(text):
                return self._without_sign(number, text)
            text, whole = without_rules(text, self.scope, bool(self.problem)), text
            if text != whole and not EQUALS.search(text):
                return self._reminder(number, text)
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
        chain = replace(self._read(number, text), about=about)
        if len(chain.members) < 2 and not chain.defines:  # the first numbers under a general rule
            self.above = chain
            return GIVEN
        before, updated = (
            self.ledger.right.get(chain.name),
            self.inheritance.updated(chain, self.ledger),
        )
        is_trial, is_goal = is_tried(self.text, text), is_required(self.text, text)
        first, rest = self.unknowns.judge(self.judge.as_bound(chain), is_trial, is_goal)
        findings, self.above = [first] if first else [], rest
        if rest and (rest.defines or len(rest.members) > 1):
            finding, self.above = self.judge.judge(rest)
            findings.append(finding)
        if isinstance(chain.subject, Name) and chain.defines:
            self.scope.add(chain.subject)
        if findings == [GIVEN] and (value := self.ledger.number(chain.members[0].tree)):
            self.ledger.exact.add(value)
        finding = weightiest(findings)
        if chain.defines:
            self.inheritance.note(chain, finding == GIVEN, is_trial, before)
        if updated and finding.verdict == LineVerdict.WRONG:
            finding = with_updates(finding, chain, updated, self.ledger)
        is_own = finding == GIVEN and chain.defines
        is_claim = is_own and self.exercises.is_earlier_result(chain.name)
        if not self.problem and (is_claim or finding.message == ARITHMETIC_ONLY):
            self.unposed.add(number)
        self.loose = number if is_own or finding.message == ARITHMETIC_ONLY else 0
        return finding

    def _read(self, number: int, text: str) -> Chain:
        """The chain, once the names that it finds anew have lost their old values."""
        ledger, chain = self.ledger, self.reader.chain(number, text, self.above)
        if self.problem and self.problem.has(chain.name):
            return chain
        if len(chain.members) > 1 and self.unknowns.is_sought_again(chain, self.inheritance.trials):
            old = {chain.name: ledger.right[chain.name]}
            ledger.forget(chain.name)
            self.unknowns.conditions.forget(chain.name)
            sought, *rest = chain.members
            rest = [replace(x, tree=substitute(x.tree, old)) for x in rest]
            return replace(chain, members=[sought, *rest])
        anew = self.inheritance.afresh(chain, ledger)
        for name in anew:
            ledger.forget(name)
            self.unknowns.conditions.forget(name)
        return self.reader.chain(number, text, self.above) if anew else chain

    def _reminder(self, number: int, head: str) -> Finding:
        """The next line may put numbers into the rule, for this name or for none."""
        if name := self.scope.find(head.strip()):
            self.above = self.reader.about(number, name)
        elif head.strip():
            self.above = Chain(number, [])
        return Finding(LineVerdict.SKIPPED, A_RULE)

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
            if finding.verdict in FAULTS:
                return replace(finding, message=f"at t = {t}, {finding.message}")
        return Finding(LineVerdict.OK, "holds for the first times of this problem")
