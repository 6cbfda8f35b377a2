"""Issuing an exam: a paper for each student, in a folder that appears whole or not at all."""

import hashlib
import secrets
import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from quizrl.bank import Draws, catalog
from quizrl.bank.drawing import draw
from quizrl.bank.record import Record, unreadable_key
from quizrl.errors import InputError
from quizrl.exams import printing, store
from quizrl.exams.blueprint import Blueprint, Slot, Source, midterm, quick, read_blueprint
from quizrl.exams.paper import IssuedQuestion, Paper, share_out
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student
from quizrl.files import write_whole

PINNED = "previewed.yaml"


def prepare(
    source: Source | None,
    seed: str | None = None,
    bank: Path | None = None,
    topics: Sequence[str] = (),
    minutes: int | None = None,
) -> tuple[Blueprint, str]:
    """The blueprint, and the secret of its papers, which is random unless there is a seed.

    The topics of a user's own file always get the same families, so that a preview holds good.
    """
    secret = secrets.token_hex(32) if seed is None else seed
    draws = Draws(str(source.document.data) if source and source.is_own and not seed else secret)
    if source is None:
        source = quick(topics, minutes, draws, bank) if topics or minutes else midterm(bank)
    return read_blueprint(source, draws, bank), secret


def preview(blueprint: Blueprint, folder: Path, formats: Collection[str]) -> None:
    """One paper that no student gets, its solution, and a blueprint of just these families."""
    if (folder / store.FILE_NAME).exists():
        raise InputError(f"{folder} holds an exam, and is never overwritten. Choose another --out.")
    paper = draw_paper(blueprint.slots, secrets.token_hex(32), Student("preview"))
    folder.mkdir(parents=True, exist_ok=True)
    printing.Printer(folder, blueprint, formats, Progress()).write(paper)
    data = blueprint.settings.model_dump(exclude_defaults=True)
    data |= {"formulas": True} if blueprint.formulas else {}
    data["questions"] = [slot.to_data() for slot in blueprint.slots]
    write_whole(folder / PINNED, yaml.safe_dump(data, sort_keys=False, allow_unicode=True))


def issue(
    blueprint: Blueprint,
    secret: str,
    students: Sequence[Student],
    folder: Path,
    formats: Collection[str] = printing.FORMATS,
    progress: Progress | None = None,
) -> None:
    progress = progress or Progress()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{folder} already exists, and is never overwritten. Choose another --out."
        )
    slots = [slot.to_data() for slot in blueprint.slots]
    target = folder.resolve()
    draft = target.with_name(f".{target.name}-{secrets.token_hex(4)}")
    draft.mkdir(parents=True)
    try:
        printer = printing.Printer(draft, blueprint, formats, progress)
        with store.create(draft, secret, blueprint.settings, slots) as database:
            for student in progress.track(students, "Writing papers"):
                paper = draw_paper(blueprint.slots, secret, student)
                database.add_paper(paper)
                printer.write(paper)
        printer.gather(students)
        _keep_families(blueprint, draft)
        if target.is_dir() and not any(target.iterdir()):  # it may be the user's working folder
            for made in sorted(draft.iterdir(), key=lambda path: path.name == store.FILE_NAME):
                made.rename(target / made.name)
        else:
            draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _keep_families(blueprint: Blueprint, folder: Path) -> None:
    """Copy the course's own families, so that the exam is marked the same on another machine."""
    own = catalog.files_in(Path(blueprint.settings.bank)) if blueprint.settings.bank else {}
    for path in {own[slot.family.id] for slot in blueprint.slots if slot.family.id in own}:
        write_whole(folder / store.BANK / path.parent.name / path.name, path.read_bytes())


def draw_paper(slots: Sequence[Slot], secret: str, student: Student) -> Paper:
    questions = []
    for number, slot in enumerate(slots, start=1):
        seed = hashlib.sha256(f"{secret}\0{student.id}\0{number}".encode()).hexdigest()
        record = Record.of(draw(slot.family, seed, slot.fixed))
        record = replace(record, title=slot.title or record.title)
        if slot.fixed and (part := unreadable_key(record)):
            raise InputError(
                f"question {number}({part.label}) could not be marked: its answer, "
                f"{part.key[:60]}, cannot be read when typed. Use smaller givens, and name states "
                "and actions with letters and digits, each unlike the others."
            )
        shares = share_out(slot.points, [part.weight for part in record.parts])
        questions.append(IssuedQuestion(number, record, shares))
    return Paper(student, questions)
