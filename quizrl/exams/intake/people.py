"""Which student a row or a file is from. Nobody is ever matched by their name alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from quizrl.errors import InputError, suggestion
from quizrl.exams.intake.refusals import Refusal
from quizrl.exams.roster import CANVAS_ID, Student, enrolled
from quizrl.exams.sheets import fold

_CANVAS = re.compile(r"[^_]*_(LATE_|late_)?([0-9]+)_[0-9]+_.*")
_MOODLE = re.compile(r"(.+)_([0-9]+)_assignsubmission_.*")
_ANSWERS = re.compile(r"(?i)^answers?[-_ ]+|[-_ ]+answers?$| ?\([0-9]+\)$")
_ALONE = "If you know whose it is, grade a copy that has only that id."
_TOKEN = re.compile(r"[^\s,;:()\[\]<>|/]*[^\W_]")
_SHORT = re.compile(r"[0-9]{1,4}")  # as in "Midterm 2" or "Spring 2027"


class Sender(NamedTuple):
    """What a file's path says of whose it is."""

    student: Student | None = None
    name: str = ""
    folder: str = ""  # Moodle's number for whoever handed it in
    is_late: bool | None = None  # if Canvas says


class People:
    def __init__(self, students: Sequence[Student], is_open: bool) -> None:
        """With `is_open`, there is no roster, so an unknown id is a new student."""
        self.students, self.is_open = students, is_open
        pairs = {(_key(login), student) for student in students for login in student.logins}
        counts = Counter(login for login, _ in pairs)
        self.by_login = {login: student for login, student in pairs if counts[login] == 1}
        self.by_login |= {_key(student.id): student for student in students}
        self.by_canvas = {student.details.get(CANVAS_ID): student for student in students}
        self.by_digits = {student.id.lstrip("0"): student for student in students}
        self.senders: dict[Student, Sender] = {}
        self.names = {_letters(student.name) for student in students}

    def sender(self, path: PurePath) -> Sender:
        for part in path.parts:
            if canvas := _CANVAS.fullmatch(part):
                return Sender(self.by_canvas.get(canvas[2]), is_late=bool(canvas[1]))
            if moodle := _MOODLE.fullmatch(part):
                return Sender(name=moodle[1], folder=moodle[2])
        return Sender()

    def named_by(self, path: PurePath) -> Student | None:
        """The student whose id is the name of the file, or of its folder."""
        names = (_ANSWERS.sub("", name) for name in (path.stem, path.parent.name))
        return next(filter(None, (self.by_login.get(_key(name)) for name in names)), None)

    def find(self, typed: str) -> Student:
        """The student with this id."""
        return self.identify([typed], Sender())

    def signed(self, lines: Iterable[str]) -> list[str]:
        """The ids in lines such as `Eva Berg s011`, which hold nothing else but that one's name."""
        ids = []
        for line in lines:
            for token in _TOKEN.findall(line[:300]):
                if student := self.by_login.get(_key(token)):
                    rest, name = line.replace(token, " "), _words(student.name)
                    is_named = _words(rest) <= name if name else not rest.strip() or rest.istitle()
                    if is_named and (_words(rest) & name or not _SHORT.fullmatch(token)):
                        ids.append(token)
        return ids

    def identify(
        self,
        typed: Iterable[str],
        sender: Sender,
        name: str = "",
        details: Mapping[str, str] | None = None,
    ) -> Student:
        """The one student that these ids and the path agree on."""
        ids = [text for text in typed if text and text.casefold() != "anonymous"]
        known = [student for text in ids if (student := self.by_login.get(_key(text)))]
        found = list(dict.fromkeys([*known, *filter(None, [sender.student])]))
        if len(found) > 1:
            raise Refusal(
                f"it names both {found[0].id} and {found[1].id}. {_ALONE}",
                "it has another student's id. Hand in the answers to your own paper.",
            )
        if not found and self.is_open and ids:
            found = [self.by_login.setdefault(_key(ids[0]), enrolled(ids[0], name, details))]
        if not found:
            raise InputError(self._stranger(ids[0]) if ids else "there is no student id.")
        sent_by = _letters(sender.name)
        is_other = sent_by in self.names or not any(x in fold(found[0].name) for x in sent_by)
        if sender.name and found[0].name and sent_by != _letters(found[0].name) and is_other:
            raise InputError(f"it names {found[0].id}, but {sender.name} handed it in. {_ALONE}")
        if sender.folder and self.senders.setdefault(found[0], sender).folder != sender.folder:
            both = f"{self.senders[found[0]].name} and {sender.name}"
            raise InputError(f"both {both} have handed in work as {found[0].id}. {_ALONE}")
        return found[0]

    def _stranger(self, typed: str) -> str:
        if padded := self.by_digits.get(typed.lstrip("0")):
            hint = f" Did you mean {padded.id}?"
        elif namesakes := self._namesakes(typed):
            hint = f" Did you mean {' or '.join(f'{x.id} ({x.name})' for x in namesakes[:5])}?"
        else:
            hint = suggestion(typed, (student.id for student in self.students[:300]))
        return f"'{typed[:60]}' is not a student of this exam.{hint}"

    def _namesakes(self, typed: str) -> list[Student]:
        """Those whose names have these words, or else the nearest to them."""
        words = _words(typed[:60]) if not any(map(str.isdigit, typed)) else set()
        near = [x for word in words for x in get_close_matches(word, self.by_word, 1, 0.8)]
        if not words or len(near) < len(words):
            return []
        return [x for x in self.by_word[near[0]] if set(near) <= _words(x.name)]

    @cached_property
    def by_word(self) -> dict[str, list[Student]]:
        found: dict[str, list[Student]] = {}
        for student in self.students:
            for word in _words(student.name):
                found.setdefault(word, []).append(student)
        return found


def _words(name: str) -> set[str]:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return set(re.findall(r"\w+", "".join(x for x in letters if not unicodedata.combining(x))))


def _key(login: str) -> str:
    return " ".join(login.split()).casefold()


def _letters(name: str) -> tuple[str, ...]:
    """A name, in whichever order it is written."""
    return tuple(sorted(map(fold, name.split())))
