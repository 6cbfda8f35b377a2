"""Issuing an exam: a paper for each student, in a folder that appears whole or not at all."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from string import ascii_uppercase

import yaml

from quizrl.bank import Draws, Family
from quizrl.bank.drawing import Outline, draw, outline
from quizrl.bank.figures import with_figures
from quizrl.bank.record import Record, unreadable_key
from quizrl.bank.variant import Variant
from quizrl.errors import InputError
from quizrl.exams import printing, store
from quizrl.exams.blueprint import Blueprint, BlueprintSource, Slot, midterm, quick, read_blueprint
from quizrl.exams.blueprint_schema import MAX_QUESTIONS, Settings, read_file
from quizrl.exams.covers import Cover, read_cover
from quizrl.exams.draft_folders import clear_drafts, drafted
from quizrl.exams.pagination import Plan
from quizrl.exams.paper import Edition, IssuedQuestion, StoredQuestion, part_points
from quizrl.exams.progress import Progress
from quizrl.exams.roster import MAX_STUDENTS, Student
from quizrl.exams.spaces import spaces_of
from quizrl.files import staged, write_whole
from quizrl.parallel import mapped, workers_for
from quizrl.render import images
from quizrl.render.diagrams import drawing

_SECONDS = {"pdf": 0.015, "html": 0.005, "latex": 0.01}  # about what one question takes
NOBODY = ""  # the owner of the variant that a class's are like
_MORE_SAMPLES = ("\1", "\2")  # nor is any student either of these


def prepare(
    source: BlueprintSource | None,
    seed: str | None = None,
    bank: Path | None = None,
    topics: Sequence[str] = (),
    minutes: int | None = None,
) -> tuple[Blueprint, str]:
    """The blueprint, and the secret of its papers, which is random unless there is a seed."""
    secret = secrets.token_hex(32) if seed is None else seed
    draws = picks_for(source, seed, secret)
    if source is None:
        source = quick(topics, minutes, draws, bank) if topics or minutes else midterm(bank)
    return replace(read_blueprint(source, draws, bank), cover=cover_of(source)), secret


def cover_of(source: BlueprintSource) -> Cover:
    if not (source.folder and (typed := read_file(source.document).cover)):
        return Cover()
    document = with_figures(replace(source.document, data={"cover": typed}), source.folder)
    with document.at(("cover",), "cover: "):
        return read_cover(document.data["cover"], source.folder)


def picks_for(source: BlueprintSource | None, seed: str | None, secret: str) -> Draws:
    """The draws that pick each question's family.

    For a user's own file with no seed, they depend only on its topics and lists of families. So
    the exam has its preview's families, even after its wording and points are edited.
    """
    if seed or not (source and source.is_own):
        return Draws(seed or secret)
    entries = read_file(source.document).questions
    return Draws(str([(x.topic, x.family, x.count) for x in entries if len(x.family) != 1]))


def edition_of(blueprint: Blueprint, secret: str, formats: Sequence[str]) -> Edition:
    formulas = [f"{rule.title}:\n\n$${rule.tex}$$" for rule in blueprint.formulas]
    slots = [slot.to_data() for slot in blueprint.slots]
    return Edition(secret, blueprint.settings, slots, formats, formulas, cover=blueprint.cover)


def preview(blueprint: Blueprint, folder: Path, formats: Sequence[str]) -> Path:
    """Write a paper that no student gets, and its solution. Gives a blueprint of its families."""
    if (folder / store.FILE_NAME).exists():
        raise InputError(f"{folder} holds an exam, and is never overwritten. Choose another --out.")
    edition = edition_of(blueprint, secrets.token_hex(32), formats)
    questions = draw_paper(blueprint.slots, edition.secret, "preview")
    plan = _class_plan(edition, blueprint.slots)
    printing.write_paper(folder, edition, Student("preview"), questions, plan)
    default = Settings().to_data()
    data: dict[str, object] = {
        name: x for name, x in blueprint.settings.to_data().items() if x != default.get(name)
    }
    data |= {"formulas": True} if blueprint.formulas else {}
    data |= _cover_kept_in(folder, Cover(*blueprint.cover))
    data["questions"] = edition.slots
    text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True).encode()
    paths = (folder / f"previewed{f'-{n}' if n > 1 else ''}.yaml" for n in count(1))
    path = next(x for x in paths if not x.exists() or _is_unedited(x.read_bytes()))
    images.save(json.dumps(data), folder)
    write_whole(path, _preview_header(text) + b"\n" + text)
    return path


def _cover_kept_in(folder: Path, cover: Cover) -> dict[str, str]:
    """The `cover` setting for a blueprint in this folder. A cover's PDF is copied there."""
    if not cover.encoded_pdf:
        return {"cover": cover.text} if cover.text else {}
    name = f"cover-{hashlib.sha256(cover.pdf).hexdigest()[:8]}.pdf"
    write_whole(folder / name, cover.pdf)
    return {"cover": name}


def _preview_header(text: bytes) -> bytes:
    digest = hashlib.sha256(text).hexdigest()[:8]
    return f"# From preview {digest}. Once you edit this file, no preview replaces it.".encode()


def _is_unedited(data: bytes) -> bool:
    first, _, text = data.partition(b"\n")
    return first == _preview_header(text)


def issue(
    blueprint: Blueprint,
    secret: str,
    students: Sequence[Student],
    folder: Path,
    formats: Sequence[str],
    progress: Progress,
    versions: int = 0,
    copies: int = 0,
) -> None:
    """Write the exam's folder.

    With `versions`, the students share so many lettered papers, and need not be known yet.
    """
    clear_drafts(target := folder.resolve())
    taken = InputError(f"{folder} already exists, and is never overwritten. Choose another --out.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise taken
    edition = replace(
        edition_of(blueprint, secret, formats),
        versions=ascii_uppercase[:versions],
        has_roster=bool(students) or not versions,
    )
    owners = [Student(letter) for letter in edition.versions] or students
    with drafted(target) as draft:
        with store.create(draft, edition) as database:
            for student in students:
                database.enrol(student)
            _add_papers(database, owners, draft, progress)
            printing.write_copies(database, draft, copies)
            if formats:
                printing.write_blanks(draft, edition, list(database.points), students)
            for name, path in database.own_families().items():  # to be marked alike elsewhere
                write_whole(draft / store.BANK / name, path.read_bytes())
        printing.merge_papers(draft, [] if versions else owners, [draft])
        if not target.is_dir():
            draft.rename(target)
        elif any(target.iterdir()):
            raise taken
        else:  # it may be the user's working folder, so it stays. exam.db goes in last
            for made in sorted(draft.iterdir(), key=lambda x: (x.is_file(), x.suffix == ".db")):
                made.rename(target / made.name)


def add_students(folder: Path, listed: Sequence[Student], progress: Progress) -> list[Student]:
    """Enrol the students, give each new one a paper, and return the new ones."""
    with store.opened(folder, writing=True) as database:
        known = {student.id.casefold(): student for student in database.students()}
        logins = {x.casefold(): student for student in known.values() for x in student.logins}
        new = []
        for student in listed:
            same = (logins[x] for x in map(str.casefold, student.logins) if x in logins)
            if old := known.get(student.id.casefold()) or next(same, None):
                details = {**old.details, **student.details}
                database.enrol(Student(old.id, student.name or old.name, details))
            else:
                database.enrol(student)
                new.append(student)
        if len(known) + len(new) > MAX_STUDENTS:
            raise InputError(f"an exam has at most {MAX_STUDENTS:,} students.")
        if new and not database.edition.versions:
            with staged(folder) as draft:
                _add_papers(database, new, draft, progress)
                printing.merge_papers(draft, database.students(), [draft, folder])
        elif new:
            with staged(folder) as draft:
                printing.write_copies(database, draft)
    return new


def _add_papers(
    database: store.ExamStore, owners: Sequence[Student], folder: Path, progress: Progress
) -> None:
    edition = database.edition
    seconds = len(owners) * len(edition.slots) * sum(map(_SECONDS.__getitem__, edition.formats))
    bank = database.bank()
    plan = _class_plan(edition, [Slot.from_data(slot, bank) for slot in edition.slots])
    made = mapped(
        partial(_issued_paper, edition, plan, bank, database.folder, folder),
        owners,
        workers_for(seconds),
    )
    for owner, questions, (layout, notice) in progress.track(made, "Writing papers", len(owners)):
        database.add_paper(owner.id, questions)
        if layout:
            printing.keep_layout(database, owner.id, layout)
        if notice:
            progress.notice(notice)


def _issued_paper(
    edition: Edition, plan: Plan, bank: Path | None, exam: Path, folder: Path, owner: Student
) -> tuple[Student, list[StoredQuestion], printing.Written]:
    images.look_in(exam)
    questions = paper_for(edition, bank, owner.id)
    written = printing.write_paper(folder, edition, owner, questions, plan)
    if edition.versions:
        printing.write_sheets(folder, edition, owner.id, questions, bank)
    return owner, [question.stored() for question in questions], written


def paper_for(edition: Edition, bank: Path | None, owner: str) -> list[IssuedQuestion]:
    """The questions of a student or a version, as they are stored."""
    slots = [Slot.from_data(slot, bank) for slot in edition.slots]
    return list(map(_with_diagram, draw_paper(slots, edition.secret, owner)))


def question_for(edition: Edition, bank: Path | None, owner: str, number: int) -> IssuedQuestion:
    """One of the questions of `paper_for`."""
    slot = Slot.from_data(edition.slots[number - 1], bank)
    return _with_diagram(asked(slot, variant_for(slot, edition.secret, owner, number), number))


def _with_diagram(question: IssuedQuestion) -> IssuedQuestion:
    """The question with its diagram's SVG, so that feedback and exports need no new layout."""
    if not (figure := question.record.figure):
        return question
    printed = replace(figure, svg=drawing(figure).svg)
    return replace(question, record=replace(question.record, figure=printed))


def _class_plan(edition: Edition, slots: Sequence[Slot]) -> Plan:
    """The pages of every paper. It is from variants that nobody gets, so it tells of no key."""
    if not set(edition.formats) - {"html"}:
        return ()
    samples, spaces, total = [], [], sum(slot.points for slot in slots)
    for number, slot in enumerate(slots, start=1):
        samples.append(asked(slot, variant_for(slot, edition.secret, NOBODY, number), number))
        records = [samples[-1].record, *more_samples(slot, edition.secret, number)]
        minutes = edition.settings.minutes_for(slot.points / total)
        spaces.append(spaces_of(records, minutes, slot.space, edition.settings.space))
    return printing.plan_pages(edition, samples, spaces)


def more_samples(slot: Slot, secret: str, number: int) -> list[Record]:
    return [Record.of(variant_for(slot, secret, owner, number)) for owner in _MORE_SAMPLES]


def _seed(secret: str, owner: str, number: int) -> str:
    return hashlib.sha256(f"{secret}\0{owner}\0{number}".encode()).hexdigest()


@lru_cache(maxsize=MAX_QUESTIONS)
def _model(family: type[Family], givens: str, seed: str) -> tuple[Variant, Outline]:
    """Nobody's variant, and the outline that all share. A pool of stated questions has none."""
    variant = draw(family, seed, family.reading(json.loads(givens)).values)
    return variant, outline(variant) if family.is_computed else ()


def draw_paper(slots: Sequence[Slot], secret: str, owner: str) -> list[IssuedQuestion]:
    """An owner's questions. A part asks for the same thing on every paper of one secret."""
    return [asked(x, variant_for(x, secret, owner, n), n) for n, x in enumerate(slots, start=1)]


def variant_for(slot: Slot, secret: str, owner: str, number: int) -> Variant:
    model, like = _model(slot.family, slot.givens, _seed(secret, NOBODY, number))
    if owner == NOBODY:
        return model
    return draw(slot.family, _seed(secret, owner, number), slot.fixed, like)


def asked(slot: Slot, variant: Variant, number: int) -> IssuedQuestion:
    """The variant with the slot's title and points. Raises if its key cannot be typed."""
    record = replace(Record.of(variant), title=slot.title or slot.family.title)
    if (slot.fixed or slot.family.is_authored) and (part := unreadable_key(record)):
        raise InputError(
            f"question {number}({part.label}) could not be marked: its answer, "
            f"{part.key[:60]}, cannot be read when typed. Use smaller givens, and name states "
            "and actions with letters and digits, each unlike the others."
        )
    return IssuedQuestion(number, record, part_points(slot.points, variant.question.parts))
