"""What a student handed in, and which of it counts.

A submission is stored as cells of text: one for each part, and the special ones named here.
`Contents` is the one way to read them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from quizrl.exams.intake.labels import question_of

VERSION = "version"
UNREAD = "unread"
VARIANT = " variant"  # after a question
POINTS = " points"  # after a part or a question
DOUBT = " doubt"  # after a part


def doubted(labels: Iterable[str], reason: str) -> dict[str, str]:
    """Cells to add to an entry's answers, so that these parts are pending for this reason."""
    return {label + DOUBT: reason for label in labels}


@dataclass
class Contents:
    texts: dict[str, str] = field(default_factory=dict)  # what was typed for each part
    doubts: dict[str, str] = field(default_factory=dict)  # why a person must read a part
    points: dict[str, str] = field(default_factory=dict)  # given by hand to a part or a question
    variants: dict[int, str] = field(default_factory=dict)  # the paper that a question came from
    version: str = ""  # the letter of the paper
    unread: str = ""  # why a file of theirs was refused

    @classmethod
    def of(cls, cells: Mapping[str, str]) -> "Contents":
        found = cls(version=cells.get(VERSION, ""), unread=cells.get(UNREAD, ""))
        for key, text in cells.items():
            if " " not in key:
                if key not in (VERSION, UNREAD):
                    found.texts[key] = text
            elif key.endswith(DOUBT):
                found.doubts[key.removesuffix(DOUBT)] = text
            elif key.endswith(POINTS):
                found.points[key.removesuffix(POINTS)] = text
            elif key.endswith(VARIANT):
                found.variants[int(key.removesuffix(VARIANT))] = text
        return found

    @property
    def has_work(self) -> bool:
        return any(self.texts.values()) or any(self.points.values()) or bool(self.doubts)


class Timing(StrEnum):
    BY_THE_CLOCK = ""
    LATE = "late"  # as the learning system has marked it
    ACCEPTED = "accepted"  # by staff, whenever it came
    LATEST = "latest"  # accepted, and its blanks count too


@dataclass(frozen=True)
class Submission:
    student: str
    cells: Mapping[str, str]
    source: str
    received: datetime
    time: datetime | None = None  # when it was handed in, if the file says so
    timing: Timing = Timing.BY_THE_CLOCK

    @cached_property
    def contents(self) -> Contents:
        return Contents.of(self.cells)

    @property
    def is_untimed(self) -> bool:
        """Whether nothing says when it was sent, so that it is late only as it was taken in."""
        return self.time is None and self.timing == Timing.BY_THE_CLOCK

    def is_late(self, due: datetime | None) -> bool:
        if self.timing != Timing.BY_THE_CLOCK:
            return self.timing == Timing.LATE
        return due is not None and (self.time or self.received) > due

    @property
    def order(self) -> tuple[datetime, datetime]:
        """A clock that is set ahead does not outrank what is taken in afterwards."""
        time = self.time or self.received
        return min(time, self.received), time

    def over(self, earlier: Mapping[str, str]) -> dict[str, str]:
        """The cells once this is laid over earlier ones. A blank leaves what is under it."""
        if not earlier:
            return dict(self.cells)
        cells, texts, is_whole = dict(earlier), self.contents.texts, self.timing == Timing.LATEST
        new = {key: x for key, x in self.cells.items() if x or is_whole or key not in cells}
        before = Contents.of(earlier).variants
        for number, paper in self.contents.variants.items():
            if before.get(number, paper) != paper:  # answers to two variants never mix
                own = {label: x for label, x in texts.items() if question_of(label) == number}
                if is_whole or any(own.values()):
                    new |= own
                else:
                    del new[f"{number}{VARIANT}"]
        for key in new:
            cells.pop(key + DOUBT, None)
        return cells | new


@dataclass(frozen=True)
class Work:
    cells: dict[str, str]
    late: bool  # what counts is known to have come after the due time
    held: list[Submission]  # late work that differs, and does not count

    @cached_property
    def contents(self) -> Contents:
        return Contents.of(self.cells)

    @property
    def lack(self) -> str:
        """Why there is nothing to mark, if that is so. A blank paper is marked."""
        if not self.cells:
            return "nothing was handed in"
        if UNREAD in self.cells and not self.contents.has_work:
            return "the file could not be read"
        return ""


def counting(submissions: Sequence[Submission], due: datetime | None) -> Work:
    """The latest answer to each part. Late work counts only if it is the student's first."""
    ordered = sorted(submissions, key=lambda submission: submission.order)
    late = [x for x in ordered if x.is_late(due)]
    first = _first(ordered, due) if late else []
    barred = [x for x in late if x not in first]
    cells: dict[str, str] = {}
    for submission in ordered:
        if submission not in barred:
            cells = submission.over(cells)
    held = [x for x in barred if x.contents.has_work and x.over(cells) != cells]
    chosen = [x.received for x in ordered if x.timing == Timing.LATEST]
    for unsure in (x for x in held if x.is_untimed and all(x.received > at for at in chosen)):
        for label, text in unsure.contents.texts.items():
            if text and text != cells.get(label):
                cells |= doubted([label], f"a newer file, which may be late, has '{text[:200]}'")
    return Work(cells, any(x.time or x.timing for x in first if x in late), held)


def _first(submissions: Sequence[Submission], due: datetime | None) -> Sequence[Submission]:
    """The first work that was taken in, unless some was on time. Files with no time tie."""

    def arrival(x: Submission) -> tuple[object, ...]:
        return x.received, x.timing == Timing.LATE, x.order

    if len(submissions) == 1 or not (worked := [x for x in submissions if x.contents.has_work]):
        return submissions
    if any(x.timing == Timing.BY_THE_CLOCK and not x.is_late(due) for x in worked):
        return []
    earliest = min(map(arrival, worked))
    return [x for x in worked if arrival(x) == earliest]


def is_repeat(new: Submission, earlier: Sequence[Submission]) -> bool:
    """Whether it was taken in before. A file that was edited, and then edited back, is new."""
    same = [x for x in earlier if (x.cells, x.time) == (new.cells, new.time)]
    from_its_file = [x for x in earlier if x.source == new.source]
    is_edited_back = from_its_file and from_its_file[-1] not in same and new.time is None
    return bool(same) and not (is_edited_back and from_its_file[-1].received != new.received)
