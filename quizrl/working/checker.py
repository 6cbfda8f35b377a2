"""Going through a working: setting up its problem, and reading each statement as a chain."""

from collections.abc import Iterator
from dataclasses import replace

from quizrl.errors import InputError
from quizrl.notation.names import Scope
from quizrl.notation.printer import text as write
from quizrl.notation.reading import read_rational
from quizrl.notation.tokens import MAX_LENGTH, Unreadable, clean
from quizrl.notation.tree import (
    Name,
    Num,
    Rational,
)
from quizrl.theory.rewards import Rewards, read_rewards
from quizrl.working.chains import Chain, Judge, Member
from quizrl.working.ledger import Ledger
from quizrl.working.problem import GAMMA, Returns, at_time, latest_time
from quizrl.working.reading import read_chain
from quizrl.working.report import Finding, Line, LineVerdict, Report
from quizrl.working.statements import SETUP, SIGN, looks_like_mathematics, statements, wrapped

MAX_LINES = 2000

_BY_WEIGHT = list(LineVerdict).index
_GIVEN, _SKIPPED = Finding(LineVerdict.GIVEN), Finding(LineVerdict.SKIPPED)


def check(text: str, source: str = "the working") -> Report:
    """A verdict for each line. Raises `InputError` where the problem cannot be set up."""
    lines = text.splitlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"{source} has more than {MAX_LINES:,} lines. Check it in pieces.")
    written = {n: line.partition("#")[0].rstrip() for n, line in enumerate(lines, start=1)}
    written = {n: line for n, line in written.items() if line.strip()}
    if not written:
        raise InputError(
            f"{source} is empty. Start with lines such as gamma = 0.5 and rewards = 1, 2."
        )
    checker = _Checker(latest_time(clean(line[:MAX_LENGTH]) for line in written.values()))
    checked: list[Line] = []
    for group in wrapped(written):
        first = min(group)
        try:
            finding = checker.line(first, " ".join(group.values()))
        except InputError as error:
            raise InputError(f"{source}, line {first}: {error}") from None
        checked += _spread(finding, group)
    return Report(checked)


def _spread(finding: Finding, group: dict[int, str]) -> Iterator[Line]:
    """The lines of a wrapped statement. Its finding goes on the one that it points at."""
    start, at = 0, finding.at or 0
    for number, line in group.items():
        if start <= at <= start + len(line):
            place = None if finding.at is None else at - start
            yield Line(number, line, finding.verdict, finding.message, place)
        else:
            yield Line(number, line, LineVerdict.SKIPPED, "checked with the line next to it", None)
        start += len(line) + 1


class _Checker:
    def __init__(self, latest: int) -> None:
        self.latest = latest
        self.gamma: Rational | None = None
        self.rewards: Rewards | None = None
        self.problem: Returns | None = None
        self.ledger = Ledger()
        self.scope = Scope([GAMMA])
        self.above: Chain | None = None  # what a line that starts with `=` continues

    def line(self, number: int, line: str) -> Finding:
        if len(line) > MAX_LENGTH:
            return Finding(LineVerdict.UNCLEAR, f"this is longer than {MAX_LENGTH:,} characters")
        findings = [self.statement(number, text) for text in statements(line, self.scope)]
        return max(findings, key=lambda finding: _BY_WEIGHT(finding.verdict), default=_SKIPPED)

    def statement(self, number: int, text: str) -> Finding:
        if (setup := SETUP.fullmatch(text)) and (
            finding := self.set_up(setup["name"], setup["value"])
        ):
            return finding
        try:
            if not SIGN.search(text):
                return self.without_sign(number, text)
            if self.problem and at_time(text, 0) != text:
                return self.general_rule(number, text)
            chain = read_chain(number, text, self.scope, self.above, self.ledger, self.problem)
            finding, self.above = Judge(self.ledger, self.problem).judge(chain)
        except (Unreadable, ArithmeticError) as trouble:
            self.above = None
            return Finding(LineVerdict.UNCLEAR, str(trouble), getattr(trouble, "at", None))
        if isinstance(chain.subject, Name):
            self.scope.add(chain.subject)
        if finding == _GIVEN and (value := self.ledger.number(chain.members[0].tree)):
            self.ledger.exact.add(value)
        return finding

    def set_up(self, name: str, value: str) -> Finding | None:
        """Take in a line that gives gamma or the rewards. None if it is something else."""
        name = name.lower()
        if name in ("mdp", "problem", "policy"):
            if ":" in value or "=" in value or len(value.split()) != 1 or value.strip().isdigit():
                return None
            raise InputError(
                f"'{name} =' cannot be checked. Set up returns with gamma = and rewards =, "
                "or leave the line out to check the arithmetic alone."
            )
        if name.startswith("reward"):
            self.rewards = read_rewards(value)
        else:
            gamma = read_rational(value.rpartition("=")[2].strip())
            if not 0 <= gamma <= 1:
                raise InputError(f"gamma is {write(gamma)}, but it must be from 0 to 1.")
            if gamma == self.gamma:
                return _GIVEN
            self.gamma = gamma
        self.start_problem()
        return _GIVEN

    def start_problem(self) -> None:
        """Begin again with the present gamma and rewards. The student's own names stay."""
        earlier = self.problem.values if self.problem else {}
        kept = {name: x for name, x in self.ledger.right.items() if name not in earlier}
        self.ledger, self.above = Ledger(), None
        self.ledger.right = kept
        if self.gamma is not None:
            self.ledger.right["gamma"] = Num(self.gamma)
            self.ledger.exact |= {1 - self.gamma, *(self.gamma**n for n in range(1, 9))}
        if self.rewards:
            try:
                self.problem = Returns(self.rewards, self.gamma, self.latest)
            except ArithmeticError as error:
                raise InputError(f"these returns cannot be worked out: {error}") from None
            self.ledger.right |= self.problem.values
            self.ledger.terms = (
                set(map(abs, self.problem.terms(self.gamma))) if self.gamma else set()
            )
        self.ledger.exact |= {x.value for x in self.ledger.right.values() if isinstance(x, Num)}
        self.scope = Scope([GAMMA, *map(Name, self.ledger.right)])

    def without_sign(self, number: int, text: str) -> Finding:
        if name := self.scope.find(text.strip(" :")):  # the next line may start with =
            self.above = Chain(number, [Member(name)], name)
        elif looks_like_mathematics(text):
            return Finding(LineVerdict.UNCLEAR, "this has no = sign: write it as in G0 = 14")
        return _SKIPPED

    def general_rule(self, number: int, text: str) -> Finding:
        """A line about G_t is checked at the first two times, against the right values."""
        assert self.problem
        for t in range(min(2, len(self.problem.worksheet.steps) - 1)):
            ledger = Ledger()
            ledger.right = dict(self.ledger.right)
            chain = read_chain(number, at_time(text, t), self.scope, None, ledger, self.problem)
            finding, _ = Judge(ledger, self.problem).judge(chain)
            if finding.verdict == LineVerdict.WRONG:
                return replace(finding, message=f"at t = {t}, {finding.message}")
        return Finding(LineVerdict.OK, "holds for the first times of this problem")
