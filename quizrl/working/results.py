"""Which of the values in a working were meant as answers, as the whole of it shows."""

from collections.abc import Iterator, Sequence

from quizrl.notation.rounding import as_decimal
from quizrl.notation.tree import INFINITY, Expr, Name, Num, Op, variables_in, walk
from quizrl.reading.chains import Chain, Member
from quizrl.reading.members import is_numeral
from quizrl.working.comparison import Comparison
from quizrl.working.findings import AGREES, Finding, unclear
from quizrl.working.links import INEQUALITIES
from quizrl.working.problem import Quantity
from quizrl.working.runs import Run
from quizrl.working.trees import is_whole, number_of

_FITS_NOTHING = "fits neither the problem nor a known slip"
_MOST_SUSPECTS = 12  # that are tried against slips


class Results:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.ledger = comparison, comparison.ledger
        self.problem, self.runs = comparison.problem, list[Run]()
        self._latest: dict[Expr, Run] = {}  # by its name, and by its number
        self._closing: dict[str, Run] = {}  # the last of each part

    def add(self, run: Run) -> None:
        """Record which earlier runs this one uses, and keep it if its value could be an answer."""
        chain, variables = run.chain, {x.casefold() for x in self.problem.variables}
        members = chain.members[bool(chain.head) :] if len(chain.members) > 1 else ()
        trees = [x.trees[0] for x in members if x.trees and not is_numeral(x.trees[0])]
        for used in {self._latest.get(_key(node)): None for tree in trees for node in walk(tree)}:
            if used and used.chain is not chain:
                run.uses.append(used)
                used.users.append(run)
        names = {x.casefold() for x in variables_in(run.value)}
        is_number = number_of(run.value) is not None or run.value == INFINITY
        is_value = names <= variables if names else is_number and run.value != Op("e")
        is_given = run.named and all(x.is_given for x in run.named)
        if is_value and not is_given and (members or not run.last.name):
            self.runs.append(run)
            self._closing[chain.part] = run
            keys = [Name(chain.head)] * bool(chain.head) + [_key(run.value)] * run.is_distinctive
            self._latest |= dict.fromkeys(keys if members else (), run)

    @property
    def _unmatched(self) -> list[Run]:
        return [x for x in self.runs if not x.match and x.origin is None]

    def _is_put_forward(self, run: Run) -> bool:
        """Whether the run is offered as a result: a conclusion, or computed and not used again."""
        own = set(variables_in(run.last.trees[0])) - self.problem.variables.keys()
        is_bounded = run.chain.head and run.chain.members[1] is run.start
        is_aside = run.members[0].sign in INEQUALITIES and not (is_bounded or run.is_distinctive)
        return run.chain.is_conclusion or (run.is_worked and not (run.users or own or is_aside))

    def _is_given(self, run: Run) -> bool:
        """Whether it is about one of the givens, as where an answer is put back in."""
        number = number_of(run.value)
        givens = (x for x in self.problem.quantities if x.is_given)
        return number is None or any(x.is_close(number, 0) for x in givens)

    def _may_answer(self, run: Run) -> bool:
        """Whether it could be an answer. A small number that is not worked must end its part."""
        if run.last.is_loose and (run.chain.head or not self.problem.is_book):
            return False
        is_distinctive = run.is_distinctive and run.value not in self.ledger.roundings.givens
        is_mentioned = is_distinctive or self._closing[run.chain.part] is run
        return self._is_put_forward(run) or (is_mentioned and not self.problem.is_open)

    def mentions(self) -> Iterator[tuple[Member, Finding]]:
        """Findings on the right values that are stated with no working."""
        worked = [x for x in self.runs if x.is_worked][-1:] if self.comparison.is_blank else []
        for run in reversed(self._unmatched):
            is_final = run in worked and run.is_distinctive and self._is_put_forward(run)
            if is_final and not self._is_given(run):
                return  # a mention does not stand against what is then worked out
            if run.is_worked or (run.is_indexed and run.named) or not self._may_answer(run):
                continue
            self.ledger.begin(run.chain)
            run.match = self.comparison.by_value(run.said)
            if run.match and (run.match.kind or self.problem.is_open):
                self.comparison.note(run.match, True)
                yield run.last, AGREES
            elif run is self.runs[-1] and self._is_wrong_option(run):
                return

    def _is_wrong_option(self, run: Run) -> bool:
        return any(self.ledger.agree(x, run.value) for x in self.problem.wrong_options)

    def suspects(self) -> dict[Chain, list[Quantity]]:
        """The chains that give a wrong answer, each with the quantities that it may be for."""
        comparison, last = self.comparison, {_head_and_part(run): run for run in self.runs}
        for run in self.runs[-1:] if comparison.is_blank and comparison.missing else ():
            run.match = run.match if run.named else None  # to end with a step is to offer it
        unmatched = [x for x in self._unmatched if not x.last.is_loose]
        found = {x.chain: self._by_name(x, last[_head_and_part(x)] is x) for x in unmatched}
        for run in unmatched[-_MOST_SUSPECTS:] if comparison.missing else ():
            self.ledger.begin(run.chain)
            is_closing = self._closing[run.chain.part] is run and not is_whole(run.value)
            is_decimal = as_decimal(run.value) and run.is_distinctive
            is_mention = not run.chain.sign and (is_closing or is_decimal)
            is_answer = self._is_put_forward(run) or (is_mention and not comparison.compared)
            is_sharp = self._may_answer(run) and (run.is_distinctive or comparison.is_blank)
            if is_sharp and is_answer and not found[run.chain]:
                found[run.chain] = comparison.slip(comparison.missing, run.said)[0]
            if found[run.chain] or self._is_put_forward(run):
                found |= {x: y for x, y in self._causes(run, found[run.chain]).items() if y}
        return {chain: meant for chain, meant in found.items() if meant}

    def _by_name(self, run: Run, is_last: bool) -> list[Quantity]:
        """The quantities that the run's head names, if this run is the author's answer for them."""
        chain, problem, comparison = run.chain, self.problem, self.comparison
        meant = [x for x in run.named if not x.is_given and problem.is_meant(chain.head, x)]
        variables = variables_in(run.value)
        if problem.is_book:  # only what it asks for, and only in the names that it has
            meant = [x for x in meant if x.kind or (comparison.missing and not variables)]
            names = (x for member in run.said for x in variables_in(member.trees[0]))
            has_own = any(x not in variables and not self.ledger.is_given(x) for x in names)
            meant = [x for x in meant if set(variables) in (set(), set(variables_in(x.value)))]
            if has_own or (variables and not is_last and (chain.part or len(meant) < 2)):
                return []
        due = [x for x in meant if not comparison.compared.get(x.key)]
        if run.is_indexed:
            return due or (meant if is_last and not (variables or chain.in_prose) else [])
        # A lone letter may be the author's own, or be tried out, or be one of several iterates.
        is_iterate = any(x.chain.head == chain.head for x in run.users) and run.is_distinctive
        if is_iterate or not (run.is_worked or is_last or len({x.case for x in meant}) > 1):
            return []
        is_final = chain.is_conclusion or run is self.runs[-1]
        due = [x for x in due if not problem.is_book or (x.kind and (is_final or x.is_bound))]
        is_said = run.is_worked or self._may_answer(run) or (is_last and not chain.in_prose)
        return due if is_said else []

    def _causes(self, run: Run, meant: list[Quantity]) -> dict[Chain, list[Quantity]]:
        """The earlier chains where a wrong answer began: a condition that it solves, or a slip."""
        found, condition, comparison = {}, run.condition, self.comparison
        while meant and condition and condition.ends_at(run.value):
            found[condition.chain], condition = meant, condition.before
        steps = [x for x in self.problem.results if x.key not in comparison.compared]
        for used in run.uses if len(steps) <= _MOST_SUSPECTS else ():
            self.ledger.begin(used.chain)
            if used.is_worked and used.is_distinctive and not used.match and used.origin is None:
                found[used.chain] = comparison.slip(steps, used.said)[0]
        return found

    def doubts(self) -> Iterator[tuple[Member, Finding]]:
        """Findings on results that match nothing, while an asked value is still missing."""
        problem, last = self.problem, dict[str, Run]()
        missing = [x for x in self.comparison.missing if x.value != INFINITY]  # it is said in words
        has = f"It has {_listed(problem.results)}."
        letters = {x.symbol.letter.casefold() for x in problem.results}
        for run in self.runs:
            chain, is_unmatched = run.chain, not run.match and run.origin is None
            due = [x for x in run.named[:1] if x.key not in self.comparison.compared]
            if run.last.is_loose and is_unmatched and due and (problem.is_open or due[0].kind):
                yield run.last, unclear("The word after this may change it. End with the value.")
            elif is_unmatched and problem.is_open and run.is_indexed and not run.named:
                if run.letter.casefold() in letters:
                    yield run.last, unclear(f"{chain.head} is not in this problem. {has}")
            elif is_unmatched and chain.is_conclusion and not chain.in_prose and self._is_new(run):
                yield run.last, unclear("This answer is none that the working or the problem has.")
            elif is_unmatched and not due and self._restates_answer(run):
                yield run.last, unclear(f"This is not the {chain.head} that was found above.")
            elif self._is_miss(run, missing):
                last[chain.part] = run
            elif run.match and run.match.kind and not problem.is_book:
                last.pop(chain.part, None)
        for part, run in last.items():
            due = [x for x in missing if not part or x.part in (part, "")]
            if due or (problem.is_open and not self.comparison.compared):
                asks = f"It asks for {_listed(due)}." if due else has
                what = f"is only the step {run.match.name}" if run.match else _FITS_NOTHING
                yield run.last, unclear(f"This {what}. {asks}")

    def _restates_answer(self, run: Run) -> bool:
        """Whether the working ends with this run, which gives a number for something asked."""
        is_number = number_of(run.value) is not None and not run.last.is_loose
        return run is self.runs[-1] and is_number and any(x.kind for x in run.named[:1])

    def _is_miss(self, run: Run, missing: Sequence[Quantity]) -> bool:
        """Whether an unmatched run looks like an attempt at a missing answer."""
        number, comparison = number_of(run.value), self.comparison
        if run.origin is not None or (run.users and not run.chain.is_conclusion):
            return False
        if run.match:
            names = {x.name for x in missing if not x.is_assumed} - {run.match.name}
            is_distinctive = run.is_distinctive or run.is_indexed
            return run.chain.head in names and is_distinctive and not self.problem.wrong_options
        if number is None:
            is_due = any({*variables_in(run.value)} == {*variables_in(x.value)} for x in missing)
            return is_due and (self._is_put_forward(run) or self._closing[run.chain.part] is run)
        is_only = comparison.is_blank and comparison.compared and run is self.runs[-1]
        is_near = run.is_distinctive and (is_only or any(x.is_close(number, 0) for x in missing))
        return self._is_put_forward(run) or (is_near and self._may_answer(run))

    def _is_new(self, run: Run) -> bool:
        """Whether no other run has worked out or matched its value."""
        earlier = (x.value for x in self.runs if x is not run and (x.match or x.is_worked))
        return not any(self.ledger.agree(x, run.value, "≈") for x in earlier)


def _head_and_part(run: Run) -> tuple[str, str]:
    return run.chain.head, run.chain.part


def _listed(quantities: Sequence[Quantity], most: int = 8) -> str:
    names = list(dict.fromkeys(x.name for x in quantities))
    return ", ".join(names if len(names) <= most else [*names[:most], "..."])


def _key(node: Expr) -> Expr:
    """A numeral without its sign, by which a later use of it is found. Other nodes stay."""
    decimal = as_decimal(node)
    return Num(abs(decimal[0])) if decimal else node
