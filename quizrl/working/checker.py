"""Going through a working: setting up its problem, and reading each statement as a chain."""

import re
from dataclasses import replace

from quizrl.errors import InputError
from quizrl.notation.names import GREEK, Scope, canonical
from quizrl.notation.parser import parse
from quizrl.notation.printer import text as write
from quizrl.notation.reading import read_rational
from quizrl.notation.tokens import MAX_LENGTH, Token, Unreadable, clean, split, tokenize
from quizrl.notation.tree import (
    BRACKETS,
    RELATIONS,
    Expr,
    Name,
    Num,
    Op,
    Rational,
    heads_in,
    names_in,
    put_in,
)
from quizrl.theory.rewards import Rewards, read_rewards
from quizrl.working.chains import Chain, Judge, Member
from quizrl.working.ledger import Ledger
from quizrl.working.problem import GAMMA, Returns, at_time, latest_time
from quizrl.working.report import Finding, Line, LineVerdict, Report
from quizrl.working.statements import SETUP, SIGN, statements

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
    checked = []
    for number, line in written.items():
        try:
            finding = checker.line(number, line)
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
        checked.append(Line(number, line, finding.verdict, finding.message, finding.at))
    return Report(checked)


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
            chain = self.chain(number, tokenize(text, self.scope))
            self.above = None
            finding = Judge(self.ledger, self.problem).judge(chain)
        except Unreadable as trouble:
            self.above = None
            return Finding(LineVerdict.UNCLEAR, str(trouble), trouble.at)
        except ArithmeticError as trouble:
            return Finding(LineVerdict.UNCLEAR, str(trouble))
        if isinstance(chain.subject, Name):
            self.scope.add(chain.subject)
        if finding.verdict == LineVerdict.GIVEN and (
            value := self.ledger.number(chain.members[0].tree)
        ):
            self.ledger.exact.add(value)
        is_sound = finding.verdict in (LineVerdict.OK, LineVerdict.GIVEN)
        carries = (
            0
            if is_sound
            else number
            if finding.verdict == LineVerdict.WRONG
            else chain.carries
            or min(self.ledger.origins(m.tree for m in chain.members), default=number)
        )
        last = chain.members[-1]
        if (
            chain.defines
            and isinstance(chain.subject, Name)
            and chain.subject.text in names_in(last.tree)
        ):
            last = Member(chain.subject)  # an update: the name now has the value of the formula
        self.above = replace(chain, members=[last], carries=carries)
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
        self.ledger.exact |= {x.value for x in self.ledger.right.values() if isinstance(x, Num)}
        self.scope = Scope([GAMMA, *map(Name, self.ledger.right)])

    def without_sign(self, number: int, text: str) -> Finding:
        if re.search(r"[^\W\d]{2,}\s+[^\W\d]|^\W*[^\W\d]{3,}[\s\d:.]*$", text) or not re.search(
            r"\d", text
        ):
            return _SKIPPED
        if name := self.scope.find(text.strip(" :")):
            self.above = Chain(number, [Member(name)], name)
            return _SKIPPED
        if re.fullmatch(r"[\W_]*[A-Za-z]?[\d.]{1,4}[a-z]?[):.]\W*", text):
            return _SKIPPED
        return Finding(LineVerdict.UNCLEAR, "this has no = sign, so there is nothing to check")

    def general_rule(self, number: int, text: str) -> Finding:
        """A line about G_t is checked at the first two times, against the right values."""
        assert self.problem
        for t in range(min(2, len(self.problem.worksheet.steps) - 1)):
            ledger = Ledger()
            ledger.right = dict(self.ledger.right)
            chain = self.chain(number, tokenize(at_time(text, t), self.scope))
            finding = Judge(ledger, self.problem).judge(chain)
            if finding.verdict == LineVerdict.WRONG:
                return replace(finding, message=f"at t = {t}, {finding.message}")
        return Finding(LineVerdict.OK, "holds for the first times of this problem")

    def chain(self, number: int, tokens: list[Token]) -> Chain:
        pieces, signs = split(tokens, ("=", "≈", "←"))
        head, *rest = pieces
        if not signs:
            parse(tokens, self.scope)  # names the bracket that is not closed
            raise Unreadable("this is not a chain of equal values")
        if not head:
            if self.above is None:
                raise Unreadable("there is no line above that this could continue", signs[0].start)
            chain = replace(self.above, line=number)
        else:
            chain = self.opening(number, head, signs[0])
        members = list(chain.members)
        for piece, sign in zip(rest, signs, strict=True):
            if not piece:
                raise Unreadable("something is missing after this sign", sign.start)
            members.append(
                Member(self.reading(piece, chain, members), sign.start, sign.kind == "≈")
            )
        self.require_gamma(members)
        return replace(chain, members=members)

    def opening(self, number: int, head: list[Token], sign: Token) -> Chain:
        """A chain that holds what stands before the first sign."""
        token, is_known = head[0], False
        if len(head) == 1 and isinstance(token.node, Name):
            name = token.node
            is_known = name == GAMMA or bool(self.problem and name.text in self.problem.values)
        elif len(head) == 1 and (
            token.kind == "unknown" or (token.kind == "name" and token.text.isalpha())
        ):
            if self.problem and (why := self.problem.misnamed(token.text)):
                raise Unreadable(why, token.start)
            name = Name(token.text if canonical(token.text) not in GREEK else canonical(token.text))
        else:
            tree = self.reading(head, Chain(number, []), [])
            return Chain(
                number, [Member(tree)], tree if isinstance(tree, Op) and tree.head == "B" else None
            )
        return (
            Chain(number, [Member(name)], name)
            if is_known
            else Chain(number, [], name, defines=True)
        )

    def reading(self, tokens: list[Token], chain: Chain, members: list[Member]) -> Expr:
        """A member's tree. Of two fair readings, it is the one that agrees with the last member."""
        for token in tokens:
            if (
                token.kind == "unknown"
                and self.problem
                and (why := self.problem.misnamed(token.text))
            ):
                raise Unreadable(why, token.start)
        trees = parse(tokens, self.scope)
        if heads_in(trees[0]) & (RELATIONS | BRACKETS | {"and", "or", "in"}):
            raise Unreadable(
                "only chains of equal numbers or formulas can be checked", tokens[0].start
            )
        if self.problem and isinstance(chain.subject, Name):
            trees = [self.problem.completed(chain.subject.text, tree) for tree in trees]
        if len(trees) > 1 and members:
            for before in (members[-1].tree, self.ledger.own(members[-1].tree)):
                trees.sort(key=lambda tree: not self.ledger.agree(before, self.ledger.own(tree)))  # noqa: B023
        return trees[0]

    def require_gamma(self, members: list[Member]) -> None:
        """With gamma not given, a plain number cannot be compared with a return."""
        if self.gamma is None and self.problem and len(members) > 1:
            symbolic = [bool(names_in(put_in(self.ledger.bound(m.tree)))) for m in members]
            if symbolic[0] and not symbolic[-1]:
                raise Unreadable("gamma has no value: add a line such as gamma = 0.9 above this")
