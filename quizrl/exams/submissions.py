"""What a student handed in, and which of it counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

VERSION = "version"  # among a submission's answers: the letter of the paper
VARIANT = " variant"  # after a question: the paper whose variant a learning system drew
POINTS = " points"  # after a part or a question: what a person gave it


class Timing(StrEnum):
    BY_THE_CLOCK = ""
    LATE = "late"  # as the learning system has marked it
    ACCEPTED = "accepted"  # by staff, whenever it came


@dataclass(frozen=True)
class Submission:
    student: str
    answers: Mapping[str, str]  # by the label of the part
    source: str
    received: datetime
    time: datetime | None = None  # when it was handed in, if the file says so
    timing: Timing = Timing.BY_THE_CLOCK

    def is_late(self, due: datetime | None) -> bool:
        if self.timing != Timing.BY_THE_CLOCK:
            return self.timing == Timing.LATE
        return due is not None and (self.time or self.received) > due

    @property
    def order(self) -> tuple[datetime, datetime]:
        """A clock that is set ahead does not outrank what is taken in afterwards."""
        time = self.time or self.received
        return min(time, self.received), time


@dataclass(frozen=True)
class Work:
    answers: dict[str, str]
    late: bool  # what counts is known to have come after the due time
    held: list[Submission]  # late work that differs, and does not count


def counting(submissions: Sequence[Submission], due: datetime | None) -> Work:
    """The latest answer to each part, of the work that was on time if there is any."""
    ordered = sorted(submissions, key=lambda submission: submission.order)
    on_time = [x for x in ordered if not x.is_late(due)]
    counted = on_time if any(any(x.answers.values()) for x in on_time) else ordered
    answers = {label: text for x in counted for label, text in x.answers.items()}
    held = [x for x in ordered if x not in counted and not x.answers.items() <= answers.items()]
    is_late = any(x.is_late(due) and (x.time or x.timing) for x in counted)
    return Work(answers, is_late, held)


def is_repeat(new: Submission, earlier: Sequence[Submission]) -> bool:
    """Whether it was taken in before. A file that was edited, and then edited back, is new."""
    same = [x for x in earlier if (x.answers, x.time) == (new.answers, new.time)]
    from_its_file = [x for x in earlier if x.source == new.source]
    is_edited_back = from_its_file and from_its_file[-1] not in same and new.time is None
    return bool(same) and not (is_edited_back and from_its_file[-1].received != new.received)
