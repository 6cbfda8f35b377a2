"""Results that pass by their value, but stand where another one is due.

Matching by value takes `0.5` for whichever asked quantity is 0.5. These rules look at where the
value stands: under which name, after which words, and in which part. None is proof, so each finding
is unclear. Siblings are asked quantities with one letter, such as `V_first` and `V_every`.
"""

import re
from collections.abc import Iterator, Sequence

from quizrl.reading.chains import Member
from quizrl.reading.documents import Document
from quizrl.working.comparison import Comparison
from quizrl.working.findings import Finding, unclear
from quizrl.working.problem import Quantity
from quizrl.working.runs import Run
from quizrl.working.trees import number_of

_WORD = re.compile(r"[^\W\d_]{3,}")
_INDEX = re.compile(r"[^\W\d_]+|[0-9]+")
_HINT = "This may not be the value that is asked for here."


class Mixups:
    def __init__(self, comparison: Comparison, runs: Sequence[Run], document: Document) -> None:
        self.comparison, self.runs, self.document = comparison, runs, document
        self.asked, self.missing = comparison.problem.asked, comparison.missing
        self.answers = {x: x.match for x in runs if x.match and x.match.kind and x.origin is None}

    def findings(self) -> Iterator[tuple[Member, Finding]]:
        """Those of the first rule that has any."""
        rules = (self._miscalled, self._in_other_part, self._repeated, self._under_used_name)
        found = next(filter(None, (list(rule()) for rule in rules)), [])
        return ((run.last, unclear(why, _HINT)) for run, why in found)

    def _siblings(self, quantity: Quantity) -> list[Quantity]:
        alike = (x for x in self.asked if x.symbol.letter == quantity.symbol.letter)
        return [x for x in alike if x.value != quantity.value]

    def _repeated(self) -> Iterator[tuple[Run, str]]:
        """The working ends by working out an answer that it has, while a sibling is missing."""
        for run in self.runs[-1:]:
            if not (match := self.answers.get(run)) or not run.is_worked or run.named or run.uses:
                return
            first = next(x.chain for x, y in self.answers.items() if y is match)
            is_apart = (first.passage, first.head) != (run.chain.passage, run.chain.head)
            due = [x for x in self._siblings(match) if x in self.missing]
            if is_apart and due and not self._calls(run, match, due[0]):
                yield run, f"This is {match.name} again. It asks for {due[0].name} too."

    def _in_other_part(self) -> Iterator[tuple[Run, str]]:
        """A part ends with the answer of another part, and has none of its own."""
        for part, run in {x.chain.part: x for x in self.runs if x.chain.part}.items():
            siblings = self._siblings(run.match) if run.match and run in self.answers else []
            due = [x for x in siblings if x.part == part]
            own = [x for x in self.runs if x.chain.part == part]
            if due and not any(self._has(own, x) for x in self.asked if x.part == part):
                yield run, f"This answers another part. Part ({part}) asks for {due[0].name}."

    def _miscalled(self) -> Iterator[tuple[Run, str]]:
        """An answer is called by a sibling's index, and the sibling is missing or swapped."""
        last = {match: run for run, match in self.answers.items()}
        for run, match in self.answers.items():
            siblings = [] if run.named else self._siblings(match)
            for other in sorted(siblings, key=lambda x: x.part != match.part):
                is_swapped = other in last and self._calls(last[other], match, other)
                if (is_swapped or other in self.missing) and self._calls(run, other, match):
                    yield run, f"This is the value of {match.name}, and not of {other.name}."
                    break

    def _calls(self, run: Run, quantity: Quantity, other: Quantity) -> bool:
        """Whether the run's head, or else the words before it, name the quantity and not the other.

        So `Q(s7)` and `Every visit:` name `q(7)` and `V_every`.
        """
        own, others = (set(_INDEX.findall(x.name.casefold())) for x in (quantity, other))
        is_alike = run.letter.casefold().startswith(quantity.symbol.letter.casefold())
        indices = _INDEX.findall(run.chain.head.casefold()) if is_alike else []
        for said in (indices, _WORD.findall(self._text_before(run).casefold())):
            if telling_apart := (own ^ others).intersection(said):
                return telling_apart <= own
        return False

    def _text_before(self, run: Run) -> str:
        """What stands before the run's chain on its line, since any earlier answer there."""
        first = run.chain.members[0]
        ends = (x.last.column for x in self.answers if x.last.line == first.line)
        start = max((x for x in ends if x < first.column), default=0)
        return self.document.places[first.line].text[start : first.column]

    def _under_used_name(self) -> Iterator[tuple[Run, str]]:
        """The author's own name for an answer is given a value that is no answer.

        That counts if the working ends with it, or if a sibling of the answer is never stated.
        """
        stated = set(self.answers.values())
        for name, match in {_name_of(run): x for run, x in self.answers.items()}.items():
            same = [x for x in self.runs if name and _name_of(x) == name and not x.named]
            strays = list(filter(self._is_stray, same))
            siblings = self._siblings(match) if strays else []
            due = [x for x in siblings if not (x in stated or self._has(same, x))]
            if due and (offered := [x for x in strays if self._is_offered(x, due[0], match)]):
                yield offered[0], f"This is none of the answers. It asks for {due[0].name}."
            elif self.runs[-1] in strays and not self.missing:
                yield self.runs[-1], f"This is not the {name} that was found above."

    def _is_stray(self, run: Run) -> bool:
        """Whether it is a number other than 0, which is neither an answer nor a worked step."""
        is_number = bool(number_of(run.value)) and not run.last.is_loose
        is_judged = (run.match and run.is_worked) or run.origin is not None
        return is_number and not (is_judged or any(self._has([run], x) for x in self.asked))

    def _is_offered(self, run: Run, due: Quantity, other: Quantity) -> bool:
        return run.is_worked or not run.chain.in_prose or self._calls(run, due, other)

    def _has(self, runs: Sequence[Run], quantity: Quantity) -> bool:
        return any(self.comparison.ledger.agree(quantity.value, x.value, "≈") for x in runs)


def _name_of(run: Run) -> str:
    """The last name in the run's chain before its value: `V` in `G = 2 => V = (1 + 2)/2`."""
    before = run.chain.members[: run.chain.members.index(run.last)]
    return next((x.name for x in reversed(before) if x.name), "")
