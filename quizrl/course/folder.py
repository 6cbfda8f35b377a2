"""A course's folder, its settings, and the accounts that its students work in."""

import hashlib
import hmac
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from quizrl.course import people
from quizrl.course.formats import FORMATS
from quizrl.course.records import Person, Role
from quizrl.course.store import CourseStore, Coursework
from quizrl.database import SharedFile, connected
from quizrl.errors import InputError, unknown
from quizrl.exams.draft_folders import drafted
from quizrl.exams.roster import Student
from quizrl.practice.store import Account

FILE_NAME = "course.db"
FIRST_STAFF = Student("staff", "Course staff")


def system_clock() -> datetime:
    return datetime.now(UTC)


class Course:
    """Its settings are `title`, `url`, `zone`, `secret`, and `recovered` (see `sittings`)."""

    def __init__(self, folder: Path, clock: Callable[[], datetime] = system_clock) -> None:
        if not is_course(folder):
            raise InputError(f"{folder} is not a course. Make one with `quizrl course new`.")
        self.folder, self.clock = folder.resolve(), clock
        self._file = SharedFile(self.folder / FILE_NAME, FORMATS)
        self._secret = self.setting("secret").encode()

    @contextmanager
    def opened(self, writing: bool = False) -> Iterator[CourseStore]:
        """A transaction. Its `now` is read after the lock is taken, so writes are in time order."""
        with self._file.opened(writing) as connection:
            yield CourseStore(connection, self.clock())

    def setting(self, name: str) -> str:
        with self.opened() as store:
            return store.setting(name)

    @property
    def url(self) -> str:
        """The public address, with no slash at its end. Empty if it has none yet."""
        return self.setting("url")

    @property
    def zone(self) -> tzinfo | None:
        """In which its times are read and shown. None is this machine's."""
        return ZoneInfo(name) if (name := self.setting("zone")) else None

    def signature(self, *facts: object) -> str:
        """128 bits that only this course can make of these facts."""
        return hmac.new(self._secret, repr(facts).encode(), hashlib.sha256).hexdigest()[:32]

    def link(self, person: Person) -> str:
        """The path that signs them in, until their generation is raised."""
        return f"/in/{person.number}/{self.signature('link', person.number, person.generation)}"

    def exam_folder(self, assignment: int) -> Path:
        return self.folder / "assignments" / str(assignment)

    def coursework(self, person: Person) -> "CourseAccount":
        return CourseAccount(self.folder / FILE_NAME, str(person.number), self.clock, self, person)


@dataclass(frozen=True)
class CourseAccount(Account):
    """Where a student's homework and exams are typed."""

    course: Course
    person: Person

    @property
    def id(self) -> str:
        """It stays the same when the course is restored elsewhere, so browsers' drafts arrive."""
        return self.course.signature("drafts", self.user)[:16]

    @contextmanager
    def opened(self, writing: bool = True) -> Iterator[Coursework]:
        with self.course.opened(writing) as store:
            yield Coursework(store, store.person(self.person.number) or self.person)


def is_course(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def read_zone(text: str) -> str:
    """A time zone's name as the tz database spells it. Empty stays empty."""
    names = {name.casefold(): name for name in available_timezones()} if text else {"": ""}
    if (folded := text.strip().replace(" ", "_").casefold()) not in names:
        raise InputError(f"{unknown('time zone', text, names.values())} Write it as Europe/Berlin.")
    return names[folded]


def create(folder: Path, students: Sequence[Student], title: str = "", zone: str = "") -> None:
    """The folder appears whole or not at all, and only its owner can read it."""
    target = folder.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{folder} already exists, and is never overwritten. Choose another.")
    settings = {"title": title or target.name, "zone": read_zone(zone)}
    with drafted(target) as draft:
        with connected(draft / FILE_NAME, FORMATS, writing=True) as connection:
            store = CourseStore(connection, system_clock())
            for name, value in (settings | {"secret": secrets.token_hex(32)}).items():
                store.keep_setting(name, value)
            store.add_person(FIRST_STAFF, Role.STAFF)
            people.enrol(store, students)
        target.mkdir(exist_ok=True)
        target.chmod(0o700)
        (draft / FILE_NAME).rename(target / FILE_NAME)
