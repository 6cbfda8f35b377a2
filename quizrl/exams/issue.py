"""Issuing an exam: a paper for each student, in a folder that appears whole or not at all."""

import hashlib
import secrets
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from quizrl.bank import Draws
from quizrl.bank.drawing import draw
from quizrl.bank.record import Record, unreadable_key
from quizrl.errors import InputError
from quizrl.exams import printing, store
from quizrl.exams.blueprint import Slot, read_blueprint
from quizrl.exams.paper import IssuedQuestion, Paper, share_out
from quizrl.exams.progress import Progress
from quizrl.exams.roster import Student


def issue(
    blueprint_file: Path | None,
    students: Sequence[Student],
    folder: Path,
    seed: str | None = None,
    formats: Collection[str] = printing.FORMATS,
    progress: Progress | None = None,
) -> None:
    """With no seed, the papers come from a random secret that only exam.db holds."""
    progress = progress or Progress()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{folder} already exists, and is never overwritten. Choose another --out."
        )
    secret = secrets.token_hex(32) if seed is None else seed
    blueprint = read_blueprint(blueprint_file, Draws(secret))
    slots = [
        {"family": s.family.id, "points": str(s.points), "givens": s.family.written(s.fixed)}
        for s in blueprint.slots
    ]
    target = folder.resolve()
    draft = target.with_name(f".{target.name}-{secrets.token_hex(4)}")
    draft.mkdir(parents=True)
    try:
        printer = printing.Printer(draft, blueprint.settings, formats, progress)
        with store.create(draft, secret, blueprint.settings, slots) as database:
            for student in progress.track(students, "Writing papers"):
                paper = draw_paper(blueprint.slots, secret, student)
                database.add_paper(paper)
                printer.write(paper)
        printer.gather(students)
        if target.is_dir() and not any(target.iterdir()):  # it may be the user's working folder
            for made in sorted(draft.iterdir(), key=lambda path: path.name == store.FILE_NAME):
                made.rename(target / made.name)
        else:
            draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def draw_paper(slots: Sequence[Slot], secret: str, student: Student) -> Paper:
    questions = []
    for number, slot in enumerate(slots, start=1):
        seed = hashlib.sha256(f"{secret}\0{student.id}\0{number}".encode()).hexdigest()
        record = Record.of(draw(slot.family, seed, slot.fixed))
        if slot.fixed and (part := unreadable_key(record)):
            raise InputError(
                f"question {number}({part.label}) could not be marked: its answer, "
                f"{part.key[:60]}, cannot be read when typed. Use smaller givens, and name states "
                "and actions with letters and digits, each unlike the others."
            )
        shares = share_out(slot.points, [part.weight for part in record.parts])
        questions.append(IssuedQuestion(number, record, shares))
    return Paper(student, questions)
