"""The course's side of a launch: proving it, and what it changes."""

from functools import cached_property
from typing import NamedTuple

from quizrl.course.folder import Course
from quizrl.course.lti import logins, users
from quizrl.course.lti.calls import check_registered
from quizrl.course.lti.keys import PlatformKeys, ToolKey, new_private_key
from quizrl.course.lti.messages import Launch, Refused, read_launch
from quizrl.course.lti.registration import Platform
from quizrl.course.lti.store import LtiStore, Site
from quizrl.course.records import Assignment, Person, Role
from quizrl.course.store import CourseStore

MAX_WAITING_SITES = 20


class NotConnected(Refused):
    """A teacher's launch from an LMS course that staff have yet to connect."""


class Arrival(NamedTuple):
    launch: Launch
    site: Site
    person: Person
    assignment: Assignment | None


class Tool:
    """A course, with the keys that it keeps in memory."""

    def __init__(self, course: Course) -> None:
        self.course, self.secret = course, course.signature("lti logins").encode()
        self._keys: dict[Platform, PlatformKeys] = {}

    def now(self) -> float:
        return self.course.clock().timestamp()

    @cached_property
    def key(self) -> ToolKey:
        """It is made when it is first needed."""
        if not self.course.setting("lti_key"):
            made = new_private_key()
            with self.course.opened(writing=True) as rows:
                rows.keep_setting("lti_key", rows.setting("lti_key") or made)
        return ToolKey(self.course.setting("lti_key"))

    def platform(self) -> Platform:
        with self.course.opened() as rows:
            found = LtiStore(rows).platform()
        if not (found and found.client_id):
            raise Refused("no LMS is registered for this course. Staff do that on its LMS page.")
        return found

    def arrive(self, token: str, state: str, browser_secret: str) -> Arrival:
        """Who a launch is from. One that signs them in must end in the browser where it began."""
        platform = self.platform()
        keys = self._keys.setdefault(platform, PlatformKeys(platform, self.now))
        claims = logins.verified_claims(platform, keys, token, state, self.secret, self.now())
        launch = read_launch(claims)
        if launch.choosing:
            check_registered(platform, launch.choosing.return_url)
        elif not logins.began_in(state, browser_secret):
            raise Refused(
                "this launch has been used, or began in another browser, or cookies are turned "
                f"off. {logins.AGAIN}"
            )
        with self.course.opened(writing=True) as course:
            rows = LtiStore(course)
            if rows.platform() != platform or not rows.spend(state, logins.expiry(state)):
                raise Refused(f"this launch has been used. {logins.AGAIN}")
            site = _record_launch(rows, launch)
        with self.course.opened() as course:
            person = _admitted(LtiStore(course), site, launch)
            assert site
            return Arrival(launch, site, person, assignment_named(course, launch.assignment))


def assignment_named(rows: CourseStore, number: str) -> Assignment | None:
    return next((x for x in rows.assignments() if str(x.number) == number), None)


def _record_launch(rows: LtiStore, launch: Launch) -> Site | None:
    """Keep what the launch tells of its user and LMS course. Gives that, if it is connected."""
    context, member, sites = launch.context, launch.member, rows.sites()
    same = (x for x in sites if x.context.id == context.id)
    site = next((x for x in same if x.context.deployment == context.deployment), None)
    if not site and member.role == Role.STAFF:
        for oldest in [x for x in sites if not x.is_connected][: 1 - MAX_WAITING_SITES]:
            rows.drop_site(oldest.number)
        rows.keep_site(Site(0, context, member.label, False))
    if not (site and site.is_connected):
        return None
    if (latest := site.context.updated(context)) != site.context:
        rows.keep_site(site._replace(context=latest))
    if launch.column_url and (assignment := assignment_named(rows.course, launch.assignment)):
        rows.keep_column(site.number, launch.column_url, assignment.number)
    if member.role:
        users.join(rows, site, [member])
    else:
        users.leave(rows, site.number, [member.id])
    return site


def _admitted(rows: LtiStore, site: Site | None, launch: Launch) -> Person:
    member = launch.member
    if not site:
        kind = NotConnected if member.role == Role.STAFF else Refused
        raise kind("staff have not yet connected this LMS course to quizrl.")
    if not member.role:
        raise Refused("only the course's students and teachers can open this.")
    user = rows.user(member.id)
    if not (user and (person := rows.course.person(user.person or 0))):
        raise Refused(
            "it is not clear who you are on the course's roster. Ask staff to confirm that on "
            "the course's LMS page, and then open this again."
        )
    if not person.is_active:
        raise Refused("you have been taken off this course. Ask staff if that is a mistake.")
    if person.role == Role.STAFF and member.role != Role.STAFF:
        raise Refused("you are the course's only member of staff, so cannot become a student.")
    if launch.choosing and person.role != Role.STAFF:
        raise Refused("only staff can add links to the course.")
    return person
