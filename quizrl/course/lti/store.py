"""The rows of course.db that are about the LMS, in one transaction."""

import json
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from quizrl.course.lti.messages import Context, Member
from quizrl.course.lti.registration import Platform
from quizrl.course.records import Role
from quizrl.course.store import CourseStore

_FIRST_PAUSE, _LONGEST_PAUSE = 15, 3600  # seconds before a failed job is tried again


class Site(NamedTuple):
    """An LMS course from which the tool has been opened."""

    number: int
    context: Context
    opened_by: str
    is_connected: bool  # by staff. Until then, its launches give nothing


class User(NamedTuple):
    """Someone in a connected LMS course."""

    member: Member
    person: int | None = None  # None until it is known who they are on the course
    has_left: bool = False  # they were taken off the course because the LMS dropped them


class Job(NamedTuple):
    """When something is next to be asked of the LMS, and why it failed last time."""

    next_time: float = 0
    failures: int = 0
    trouble: str = ""


class LtiStore:
    def __init__(self, course: CourseStore) -> None:
        self.course, self.run, self.now = course, course.run, course.now.timestamp()

    def platform(self) -> Platform | None:
        if not (kept := self.course.setting("lti_platform")):
            return None
        fields = json.loads(kept)
        return Platform(**fields | {"sites": tuple(fields["sites"])})

    def keep_platform(self, new: Platform | None) -> None:
        """Users' ids mean something only within an issuer, and courses' within a registration."""
        old = self.platform()
        if not (old and new and (old.issuer, old.client_id) == (new.issuer, new.client_id)):
            for site in self.sites():
                self.drop_site(site.number)
        if not (old and new and old.issuer == new.issuer):
            self.run("DELETE FROM lti_users")
        self.course.keep_setting("lti_platform", json.dumps(asdict(new)) if new else "")
        self.make_jobs_due()

    def spend(self, state: str, expires: float) -> bool:
        """Note that a login has been answered. Returns whether this is the first time."""
        self.run("DELETE FROM lti_launches WHERE expires < ?", (self.now - 86_400,))
        added = self.run("INSERT OR IGNORE INTO lti_launches VALUES (?, ?)", (state, expires))
        return bool(added.rowcount)

    def sites(self) -> list[Site]:
        rows = self.run("SELECT * FROM lti_sites ORDER BY number")
        return [Site(n, Context(**json.loads(x)), by, bool(on)) for n, x, by, on in rows]

    def site(self, number: int) -> Site | None:
        return next((x for x in self.sites() if x.number == number), None)

    def connected(self) -> list[Site]:
        return [x for x in self.sites() if x.is_connected]

    def keep_site(self, one: Site) -> None:
        """One whose number is 0 is added."""
        row = (one.number or None, json.dumps(asdict(one.context)), one.opened_by, one.is_connected)
        self.run("REPLACE INTO lti_sites VALUES (?, ?, ?, ?)", row)

    def drop_site(self, number: int) -> None:
        for url in self.columns(number):
            self.drop_column(url)
        self.run("DELETE FROM lti_members WHERE site = ?", (number,))
        self.run("DELETE FROM lti_sites WHERE number = ?", (number,))

    def users(self) -> list[User]:
        return list(map(_user, self.run("SELECT * FROM lti_users ORDER BY rowid")))

    def user(self, id: str) -> User | None:
        row = self.run("SELECT * FROM lti_users WHERE user = ?", (id,)).fetchone()
        return _user(row) if row else None

    def keep_user(self, one: User) -> None:
        """It takes the place of any other user who was this person."""
        details = json.dumps(asdict(replace(one.member, role=None)))
        self.run("UPDATE lti_users SET person = NULL WHERE person = ?", (one.person,))
        row = (one.member.id, details, one.person, one.has_left)
        self.run("REPLACE INTO lti_users VALUES (?, ?, ?, ?)", row)

    def role(self, user: str) -> Role | None:
        """One who is a student in any connected course is a student."""
        held = {x for (x,) in self.run("SELECT role FROM lti_members WHERE user = ?", (user,))}
        return next((x for x in (Role.STUDENT, Role.STAFF) if x in held), None)

    def listed(self, site: int) -> set[str]:
        """The users who have been on its roster."""
        query = "SELECT user FROM lti_members WHERE site = ? AND listed_as NOT NULL"
        return {x for (x,) in self.run(query, (site,))}

    def assistants(self, site: int) -> set[str]:
        """The users who are staff by a launch, and whom its roster does not call staff."""
        query = "SELECT user FROM lti_members WHERE site = ? AND role = ? AND listed_as IS NOT role"
        return {x for (x,) in self.run(query, (site, Role.STAFF))}

    def students(self, site: int) -> dict[int, str]:
        """Each of its students' ids in the LMS, by the person's number."""
        query = """
            SELECT person, user FROM lti_members JOIN lti_users USING (user)
            WHERE site = ? AND role = ? AND person NOT NULL
        """
        return dict(self.run(query, (site, Role.STUDENT)))

    def keep_member(self, site: int, user: str, role: Role | None, listed_as: Role | None) -> None:
        query = """
            INSERT INTO lti_members VALUES (?, ?, ?, ?) ON CONFLICT (user, site)
            DO UPDATE SET role = excluded.role, listed_as = coalesce(excluded.listed_as, listed_as)
        """
        self.run(query, (user, site, role, listed_as))

    def drop_member(self, site: int, user: str) -> None:
        """Moodle deletes the marks of one who leaves, so they are owed again on a return."""
        for url in self.columns(site):
            self.forget_mark(url, user)
        self.run("DELETE FROM lti_members WHERE site = ? AND user = ?", (site, user))

    def columns(self, site: int) -> dict[str, int]:
        """The assignment of each of its gradebook columns, by the column's address."""
        return dict(self.run("SELECT url, assignment FROM lti_columns WHERE site = ?", (site,)))

    def keep_column(self, site: int, url: str, assignment: int) -> None:
        self.run("REPLACE INTO lti_columns VALUES (?, ?, ?)", (url, site, assignment))

    def drop_column(self, url: str) -> None:
        self.run("DELETE FROM lti_marks WHERE url = ?", (url,))
        self.run("DELETE FROM lti_columns WHERE url = ?", (url,))

    def marks(self, url: str) -> dict[str, tuple[float, float]]:
        """The points, and the most, that a column is known to hold for each user."""
        rows = self.run("SELECT user, points, most FROM lti_marks WHERE url = ?", (url,))
        return {user: (points, most) for user, points, most in rows}

    def keep_mark(self, url: str, user: str, points: float, most: float) -> None:
        self.run("REPLACE INTO lti_marks VALUES (?, ?, ?, ?)", (url, user, points, most))

    def forget_mark(self, url: str, user: str) -> None:
        self.run("DELETE FROM lti_marks WHERE url = ? AND user = ?", (url, user))

    def forget_marks(self) -> None:
        self.run("DELETE FROM lti_marks")

    def jobs(self) -> dict[str, Job]:
        return {name: Job(*rest) for name, *rest in self.run("SELECT * FROM lti_jobs")}

    def note_success(self, name: str, again_in: float | None = None) -> None:
        self.run("DELETE FROM lti_jobs WHERE name = ?", (name,))
        if again_in is not None:
            self.run("INSERT INTO lti_jobs VALUES (?, ?, 0, '')", (name, self.now + again_in))

    def note_failure(self, name: str, trouble: str) -> None:
        """Each failure in a row doubles the wait."""
        [(before,)] = self.run("SELECT total(failures) FROM lti_jobs WHERE name = ?", (name,))
        pause = min(_FIRST_PAUSE * 2 ** min(before, 20), _LONGEST_PAUSE)
        row = (name, self.now + pause, before + 1, trouble)
        self.run("REPLACE INTO lti_jobs VALUES (?, ?, ?, ?)", row)

    def make_jobs_due(self) -> None:
        self.run("DELETE FROM lti_jobs")


def _user(row: tuple[Any, ...]) -> User:
    _, details, person, has_left = row
    return User(Member(**json.loads(details)), person, bool(has_left))
