"""Papers and solutions as files."""

from collections.abc import Collection, Sequence
from pathlib import Path

from quizrl.exams.blueprint import Blueprint
from quizrl.exams.paper import Paper
from quizrl.exams.progress import Progress
from quizrl.exams.roster import ALL_PAPERS, Student
from quizrl.notation.printer import points
from quizrl.render import pdf
from quizrl.render.pages import page

FORMATS = ("pdf", "html")
PRECISION = (
    "Write each answer in its box. Give a number exactly, as in 7/3, or as a decimal with at least "
    "3 significant digits. Give counts, sample sizes and the numbers in a formula exactly.\n\n"
    "If you type your answers, write gamma for $\\gamma$ and v(A) for $v_\\pi(A)$. Where a part "
    "has several boxes, list them in order, as in 4, 2.5. Put several actions for one box in "
    "braces, as in {up, down}."
)


class Printer:
    def __init__(
        self, folder: Path, blueprint: Blueprint, formats: Collection[str], progress: Progress
    ) -> None:
        self.folder, self.formats, self.progress = folder, formats, progress
        self.settings = blueprint.settings
        self.formulas = [f"{rule.title}:\n\n$${rule.tex}$$" for rule in blueprint.formulas]

    def write(self, paper: Paper) -> None:
        student = paper.student
        values = {
            "blueprint": self.settings,
            "student": student,
            "questions": paper.questions,
            "total": paper.points,
            "summary": f"{self.settings.time} minutes · {points(paper.points)} points",
            "precision": PRECISION,
            "formulas": self.formulas,
        }
        printed = self._printable(student) if "pdf" in self.formats else student
        for name, solved in (("papers", False), ("solutions", True)):
            (self.folder / name).mkdir(exist_ok=True)
            stem = self.folder / name / student.file_name
            if "html" in self.formats:
                text = page("exam.html", solved=solved, **values)
                Path(f"{stem}.html").write_text(text, encoding="utf-8")
            if "pdf" in self.formats:
                data = pdf.pdf("exam.typ", solved=solved, **values | {"student": printed})
                Path(f"{stem}.pdf").write_bytes(data)

    def gather(self, students: Sequence[Student]) -> None:
        """Put all papers in one PDF for printing."""
        papers = self.folder / "papers"
        if "pdf" in self.formats and len(students) > 1:
            files = (papers / f"{student.file_name}.pdf" for student in students)
            pdf.merge(files, papers / f"{ALL_PAPERS}.pdf")

    def _printable(self, student: Student) -> Student:
        """A name that no font has is left for the student to write, and never prints as boxes."""
        if pdf.can_print(f"{student.id} {student.name}"):
            return student
        self.progress.notice(
            f"No font here can print the name of {student.id}, so the PDF has a blank line for it. "
            "Install a font for that script, such as one of the Noto fonts, to have it printed."
        )
        return Student(student.id if pdf.can_print(student.id) else student.file_name)
