"""What an exercise or a part keeps of the student's own names, and what it begins afresh.

A name keeps its value, unless the section finds it anew: it has the name in an equation, a
condition or a formula, and then says what it is. Where a section could be read in another way, that
is noted as a doubt, and the checker tries it on a line that fails.
"""

from collections import deque
from collections.abc import Mapping
from enum import Enum, auto

from quizrl.notation.tree import Expr, Op, names_in, substitute
from quizrl.working.context import Context
from quizrl.working.formulas import MAX_OPEN, Formulas
from quizrl.working.headings import Section, Start
from quizrl.working.ledger import Ledger
from quizrl.working.likeness import is_another_relation
from quizrl.working.naming import INEQUALITIES
from quizrl.working.reading import Chain, is_finished
from quizrl.working.report import Finding, LineVerdict
from quizrl.working.scope import Stated
from quizrl.worksheet.sheet import reduced


class Reading(Enum):
    KEEPS_ALL = auto()  # no name is found anew
    STARTS_OVER = auto()  # from the values that were given, and the settings at the top


Doubt = tuple[Section, Reading]


class Inheritance:
    def __init__(self, stated: Stated, readings: Mapping[Section, Reading]) -> None:
        self.stated, self.readings = stated, readings
        self.doubts: list[Doubt] = []  # about the present exercise
        self.given: dict[str, Expr] = {}  # each name's value before any update
        self.is_trial: dict[str, bool] = {}  # whether that value is only being tried
        self._top: dict[str, Expr] | None = None  # as given above the first exercise
        self._posed: set[str] = set()  # what the equations there leave to the exercises
        self._old: dict[str, Section] = {}  # names from before that section, not yet stated in it
        self._unknowns: set[str] = set()  # those that equations have fixed
        self._moved: dict[str, Section] = {}  # those that the section may take at their first value
        self._relations: deque[Op] = deque(maxlen=MAX_OPEN)  # taken as true, in this section
        self._left: list[Op] = []  # those of the section before, until a line has their names

    def begin(self, section: Section, context: Context, is_worked: bool) -> None:
        """`is_worked` says whether the exercise above the heading has a result."""
        formulas, own = context.formulas, context.own_values()
        self._unknowns |= formulas.solved
        formulas.release_equations()
        self._left = [] if section.solves else list(self._relations or self._left)
        self._relations.clear()
        first = self.given
        if section.is_exercise:
            if self._top is None:
                self._top = dict(self.given)
                self._posed = set() if is_worked else set(formulas.derived)
            first = first if section.start is Start.FIRST else first | self._top
            self._old, self._moved, self.doubts, self.is_trial = {}, {}, [], {}
        for name in own:  # what one part leaves to be worked out, the next may work out
            is_left = name in self._posed or not section.is_exercise
            is_pending = is_left and name in formulas.derived
            if not (is_pending or (name in self._old and self._old[name].is_exercise)):
                self._old[name] = section
        moved = {x: first[x] for x in own if x in first and first[x] != own[x]}
        if section.start is Start.FIRST or self.readings.get(section) is Reading.STARTS_OVER:
            for name, value in moved.items():
                formulas.forget(name)
                formulas.define(name, value)
        elif section.start is Start.EITHER and (
            section.is_exercise or any(self.stated.within(x, section.lines, "|←|<-") for x in moved)
        ):
            self._moved |= dict.fromkeys(moved, section)

    def doubt(self, section: Section, reading: Reading) -> None:
        if (section, reading) not in self.doubts and section not in self.readings:
            self.doubts.append((section, reading))

    def afresh(self, chain: Chain, formulas: Formulas) -> list[str]:
        """The earlier names that this chain begins to find anew."""
        names = {x for member in chain.members for x in names_in(member.tree)}
        for name in sorted(names & self._moved.keys()):
            self.doubt(self._moved[name], Reading.STARTS_OVER)
        anew = [x for x in sorted(names & self._old.keys()) if self._is_anew(x, chain, formulas)]
        is_another = self._poses_another(chain, formulas.ledger)
        if not anew:
            unknown = (x for x in names if x in formulas.derived or x not in formulas.ledger.right)
            return sorted(unknown) if is_another else []
        section = self._old[anew[0]]
        if chain.name not in self._unknowns.intersection(anew):
            if self.readings.get(section) is Reading.KEEPS_ALL:
                return []
            self.doubt(section, Reading.KEEPS_ALL)
        if self._unknowns.intersection(anew):  # a system is solved anew as a whole
            anew = sorted({*anew, *(names & self._unknowns & self._old.keys())})
        for name in anew:
            del self._old[name]
            self.given.pop(name, None)
        return anew

    def _poses_another(self, chain: Chain, ledger: Ledger) -> bool:
        """Whether it has a new equation or condition in place of one that was left unsolved."""
        if not self._left or chain.is_continued or len(chain.members) + chain.defines < 2:
            return False
        stated, left = chain.opening, self._left
        self._left = [x for x in left if set(names_in(x)).isdisjoint(names_in(stated))]
        if not any(is_another_relation(x, stated) for x in left):
            return False
        return stated.head in INEQUALITIES or not ledger.agree(stated.args[0], stated.args[1])

    def _is_anew(self, name: str, chain: Chain, formulas: Formulas) -> bool:
        section, members = self._old[name], chain.members
        sides = members if chain.defines else members[1:]
        if chain.is_continued or not sides or sides[0].sign == "←":
            return False
        if name == chain.name and not chain.defines and sides[0].sign not in INEQUALITIES:
            return name not in formulas.in_gamma or bool(names_in(sides[0].tree))
        is_worked = len(sides) > 1 and sides[0].sign not in INEQUALITIES
        if name == chain.name and chain.defines:  # on both sides: an equation, or an update
            return name in self._unknowns or not (is_worked or name in self.given)
        is_system = chain.name in self._unknowns and chain.name in self._old
        is_formula = chain.defines and not (section.is_exercise or is_system)
        if (is_worked and not names_in(sides[-1].tree)) or is_formula:
            return False
        return self.stated.within(name, range(chain.line, section.lines.stop))

    def note(self, chain: Chain, is_given: bool, before: Expr | None) -> None:
        """The chain has been judged. The value of its name was `before`."""
        if is_given and not (chain.defines and is_finished(chain.members[0].tree)):
            self._relations.append(chain.opening)
        if not chain.defines:
            return
        name, first = chain.name, chain.members[0]
        if self._old.pop(name, None):
            self._unknowns.discard(name)
        self._moved.pop(name, None)
        if is_given and first.sign == "=" and is_finished(first.tree):
            value = reduced(first.tree)
            if value != before or name not in self.given:
                self.given[name] = value
            self.is_trial[name] = chain.is_trial

    def updated(self, chain: Chain, ledger: Ledger) -> dict[str, Expr]:
        """The first values of the names that the chain begins with, where they have changed."""
        names = names_in(chain.members[0].tree) if len(chain.members) > 1 else []
        given = {x: self.given[x] for x in names if x in self.given and x != "gamma"}
        return {x: value for x, value in given.items() if ledger.right.get(x, value) != value}


def with_updates(finding: Finding, chain: Chain, first: dict[str, Expr], ledger: Ledger) -> Finding:
    """A mistake, with the reason if the chain's numbers are those from before an update."""
    if not first or finding.verdict != LineVerdict.WRONG:
        return finding
    left, right = chain.members[:2]
    if finding.at != right.at or not ledger.agree(substitute(left.tree, first), right.tree):
        return finding
    return finding.adding(
        f"Earlier lines have updated {', '.join(first)}, and this has the numbers from before. "
        "If you mean to, write Start over above it."
    )
