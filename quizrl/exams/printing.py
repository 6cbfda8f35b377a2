"""Papers, solutions, and the sheets that go with them, as files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quizrl.bank.quizzes import OneOff
from quizrl.exams.paper import Edition, IssuedQuestion
from quizrl.exams.roster import ALL_PAPERS, Student
from quizrl.exams.scheme import scheme
from quizrl.exams.submissions import POINTS, VERSION
from quizrl.exams.workbooks import write_workbook
from quizrl.files import write_whole
from quizrl.notation.printer import points
from quizrl.notation.tree import Rational
from quizrl.render import pdf
from quizrl.render.pages import page

PRECISION = (
    "Write each answer in its box. Give a number exactly, as in 7/3, or as a decimal with at least "
    "3 significant digits. Give counts, sample sizes and the numbers in a formula exactly."
)
_TYPING = (
    "If you type your answers, write gamma for $\\gamma$ and v(A) for $v_\\pi(A)$. Put a "
    "denominator in brackets, as in 1/(2N). Where a part has several boxes, list them in order, as "
    "in 4, 2.5. Put several actions for one box in braces, as in {up, down}."
)
_SHORT_ON_A_PAGE = 3


def _shared(edition: Edition, version: str, questions: Sequence[IssuedQuestion]) -> dict[str, Any]:
    total = sum((question.points for question in questions), Rational(0))
    size = f"{edition.settings.time} minutes · {points(total)} points"
    return {
        "blueprint": edition.settings,
        "version": version,
        "questions": questions,
        "total": total,
        "summary": f"Version {version} · {size}" if version else size,
    }


def write_paper(
    folder: Path, edition: Edition, owner: Student, questions: Sequence[IssuedQuestion]
) -> str:
    """The paper of a student or of a version, and its solution. Gives a notice, if there is one."""
    student = Student("") if edition.versions else owner
    values = _shared(edition, owner.id if edition.versions else "", questions) | {
        "code": edition.code,
        "precision": f"{PRECISION}\n\n{_TYPING}",
        "formulas": edition.formulas,
        "joined": _joined(questions),
    }
    printed = _printable(student) if "pdf" in edition.formats else student
    for name, solved in (("papers", False), ("solutions", True)):
        stem = folder / name / owner.file_name
        if "html" in edition.formats:
            text = page("exam.html", solved=solved, student=student, **values)
            write_whole(Path(f"{stem}.html"), text)
        if "pdf" in edition.formats:
            data = pdf.pdf("exam.typ", solved=solved, student=printed, **values)
            write_whole(Path(f"{stem}.pdf"), data)
    if printed == student:
        return ""
    return (
        f"No font here can print the name of {student.id}, so the PDF has a blank line for it. "
        "Install a font for that script, such as one of the Noto fonts, to have it printed."
    )


def _printable(student: Student) -> Student:
    """A name that no font has is left for the student to write, and never prints as boxes."""
    if pdf.can_print(f"{student.id} {student.name}"):
        return student
    return Student(student.id if pdf.can_print(student.id) else student.file_name)


def _joined(questions: Sequence[IssuedQuestion]) -> set[int]:
    """The short questions that share a page with the short one before them."""
    joined, run = set(), 0
    for question in questions:
        record = question.record
        is_short = record.family == OneOff.id and len(record.parts) == 1
        is_short = is_short and len(record.statement + record.parts[0].full_prompt) < 600
        run = run % _SHORT_ON_A_PAGE + 1 if is_short else 0
        joined |= {question.number} if run > 1 else set()
    return joined


def write_sheets(
    folder: Path,
    edition: Edition,
    version: str,
    questions: Sequence[IssuedQuestion],
    bank: Path | None,
) -> None:
    """A version's answer sheet, and its marking scheme."""
    values = _shared(edition, version, questions)
    sheet = pdf.pdf("answer-sheet.typ", **values)
    write_whole(folder / "papers" / f"{version}-answer-sheet.pdf", sheet)
    guides = [scheme(question.record, bank) for question in questions]
    marking = pdf.pdf("marking-scheme.typ", guides=guides, **values)
    write_whole(folder / "solutions" / f"{version}-marking-scheme.pdf", marking)


def write_blanks(
    folder: Path, edition: Edition, labels: Sequence[str], students: Sequence[Student]
) -> None:
    """A workbook for a student's answers and, on a paper exam, one for the points given by hand."""
    about = [
        ["Exam", edition.code],
        ["Student ID", ""],
        *([["Version", ""]] if edition.versions else []),
    ]
    rows = [["Part", "Your answer"], *about, *([label, ""] for label in labels)]
    write_workbook(folder / "papers" / "answer-workbook.xlsx", rows, [14, 60])
    if edition.versions:
        header = ["student", "name", VERSION, *(label + POINTS for label in labels)]
        rows = [header, *([student.id, student.name] for student in students)]
        write_workbook(folder / "marks.xlsx", rows, [14, 24, *[10] * (len(labels) + 1)])


def gather(target: Path, students: Sequence[Student], folders: Sequence[Path]) -> None:
    """Put all papers that these folders have in one PDF for printing."""
    places = ([x / "papers" / f"{student.file_name}.pdf" for x in folders] for student in students)
    files = [path for paths in places if (path := next(filter(Path.exists, paths), None))]
    if len(files) > 1:
        pdf.merge(files, target / "papers" / f"{ALL_PAPERS}.pdf")
