"""Who on the course each of the LMS's users is.

A user is matched once, by their ID number, email address or username, and is from then on known by
the LMS's own id. Users can edit some of those, so staff decide wherever there is a doubt.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NamedTuple

from quizrl.course import people
from quizrl.course.lti.messages import Member
from quizrl.course.lti.store import LtiStore, Site, User
from quizrl.course.records import Person, Role
from quizrl.errors import InputError
from quizrl.exams.intake.identities import People
from quizrl.exams.roster import CANVAS_ID, MAX_STUDENTS, Student


class Claim(NamedTuple):
    """A user who is not yet matched, and who they might be."""

    user: User
    role: Role
    candidates: list[Person]  # none if they are new to the course
    is_sure: bool
    free_id: str  # for a new person
    likely: Person | None = None  # the only candidate, if nobody else could be them


def follow_roster(rows: LtiStore, site: Site, members: Sequence[Member]) -> None:
    """Add the roster's members, and drop those it has lost. Users it never listed are kept."""
    join(rows, site, members, is_listed=True)
    leave(rows, site.number, rows.listed(site.number) - {x.id for x in members})


def leave(rows: LtiStore, site: int, ids: Collection[str]) -> None:
    """They leave the course too, unless they are in another connected one."""
    for user in ids:
        rows.drop_member(site, user)
    _follow_roles(rows, ids)


def join(rows: LtiStore, site: Site, members: Sequence[Member], is_listed: bool = False) -> None:
    """Take in members of a connected course, and match those about whom there is no doubt.

    Moodle's roster calls a non-editing teacher a learner, so there it does not overrule a launch.
    """
    assistants = rows.assistants(site.number) if is_listed and site.context.is_moodle else set()
    is_anyone_new = False
    for member in members:
        old = rows.user(member.id) or User(member)
        told = {name: value for name, value in asdict(member).items() if value}
        rows.keep_user(old._replace(member=replace(old.member, **told)))
        role = Role.STAFF if member.id in assistants else member.role
        rows.keep_member(site.number, member.id, role, member.role if is_listed else None)
        is_anyone_new |= old.person is None
    if is_anyone_new:
        for claim in claims(rows):
            if claim.is_sure:
                settle(rows, claim, next(iter(claim.candidates), None))
    _follow_roles(rows, [x.id for x in members])


def claims(rows: LtiStore) -> list[Claim]:
    users, everyone = rows.users(), rows.course.people()
    taken = {x.person for x in users}
    holders = defaultdict[str, list[Person]](list)
    for person in everyone:
        logins = set(person.student.logins[1:]) - {person.details.get(CANVAS_ID, "")}
        for login in {x.casefold() for x in (person.id, *logins)}:
            holders[login].append(person)
    uses = Counter(login for user in users for login in _logins(user.member))
    unmatched = {x.student: x for x in everyone if x.number not in taken}
    by_name = People(list(unmatched), is_open=False)

    def holding(logins: Iterable[str]) -> list[Person]:
        return list(dict.fromkeys(person for x in logins for person in holders.get(x, ())))

    found = []
    for user in users:
        if user.person is not None or not (role := rows.role(user.member.id)):
            continue
        member = user.member
        own = [x for x in member.logins.values() if uses[x.casefold()] == 1]
        if candidates := holding(map(str.casefold, own)):
            first = candidates[0]
            is_sure = len(candidates) == 1 and first.number not in taken and first.role == role
        else:
            namesakes = [unmatched[x] for x in by_name.with_name(member.name) if member.name]
            sharing = [x for x in holding(_logins(member)) if x.number not in taken]
            candidates = list(dict.fromkeys([*sharing, *namesakes]))
            is_sure = not candidates
        free_id = next((x for x in own if x.casefold() not in holders), "")
        found.append(Claim(user, role, candidates, is_sure, free_id))
    wanted = Counter(x.candidates[0] for x in found if x.is_sure and x.candidates)
    possible = Counter(person for x in found for person in x.candidates)

    def weighed(claim: Claim) -> Claim:
        if len(claim.candidates) != 1:
            return claim
        [only] = claim.candidates
        is_likely = possible[only] == 1 and only.number not in taken and only.role == claim.role
        is_sure = claim.is_sure and wanted[only] == 1
        return claim._replace(is_sure=is_sure, likely=only if is_likely else None)

    return list(map(weighed, found))


def settle(rows: LtiStore, claim: Claim, person: Person | None) -> None:
    """Say who the user is. With no person, they are new to the course."""
    member = claim.user.member
    if not person:
        [(last,)] = rows.run("SELECT max(number) FROM people")
        if last >= MAX_STUDENTS:
            raise InputError(f"a course has at most {MAX_STUDENTS:,} people.")
        student = Student(claim.free_id or f"lms-{last + 1}", member.name, member.logins)
        person = rows.course.add_person(student, claim.role)
    match(rows, claim.user, person)


def match(rows: LtiStore, user: User, person: Person) -> None:
    """Sessions that began under an earlier match of either of them end."""
    if user.person == person.number:
        return
    if mistaken := rows.course.person(user.person or 0):
        people.revoke(rows.course, mistaken)
    if rows.run("SELECT 1 FROM lti_users WHERE person = ?", (person.number,)).fetchone():
        person = people.revoke(rows.course, person)
    rows.course.keep_person(replace(person, name=person.name or user.member.name))
    rows.keep_user(User(user.member, person.number))
    _follow_roles(rows, [user.member.id])


def _follow_roles(rows: LtiStore, ids: Iterable[str]) -> None:
    """Someone whom staff took off the course stays off. The last member of staff stays on."""
    for user in filter(None, map(rows.user, ids)):
        if not (person := rows.course.person(user.person or 0)):
            continue
        role = rows.role(user.member.id)
        is_active = bool(role) and (person.is_active or user.has_left)
        if (role or person.role, is_active) != (person.role, person.is_active):
            with suppress(InputError):
                people.set_active(rows.course, person, False)
                changed = replace(person, role=role or person.role, is_active=is_active)
                rows.course.keep_person(changed)
                rows.keep_user(user._replace(has_left=not role))


def _logins(member: Member) -> list[str]:
    return list(dict.fromkeys(x.casefold() for x in member.logins.values()))
