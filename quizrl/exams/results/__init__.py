"""What a run of grading leaves in results/."""

from pathlib import Path

from quizrl.exams.marks.scores import Graded, columns
from quizrl.exams.results import gradebooks
from quizrl.exams.results.report import report
from quizrl.exams.store import ExamStore
from quizrl.spreadsheets import write_table, write_workbook


def write_results(folder: Path, database: ExamStore, graded: Graded, pages: Path | None) -> str:
    """Write all but the feedback, which is in `pages`. Returns advice on the uploads."""
    scores, edition = graded.scores, database.edition
    title, labels = edition.settings.title, columns(list(database.points), scores)
    grades = list(gradebooks.grades(graded, labels, edition))
    for_people = {
        "grades.csv": grades,
        "mail-merge.csv": gradebooks.mail_merge(graded, pages),
        **({"changes.csv": gradebooks.changed(graded.changes)} if graded.changes else {}),
    }
    for name, rows in for_people.items():
        (folder / name).write_bytes(gradebooks.for_people(rows).encode("utf-8-sig"))
    column = gradebooks.canvas_column(title, graded)
    uploads = {
        "canvas.csv": gradebooks.canvas(column, scores),
        "moodle.csv": gradebooks.moodle(title, scores),
    }
    for name, rows in uploads.items():
        (folder / name).write_bytes(write_table(rows).encode())
    write_workbook(folder / "grades.xlsx", grades, [16, 24, 12], numbers=True)
    text = report(database, scores, len(graded.absent), len(graded.unread))
    (folder / "report.html").write_bytes(text.encode())
    return (column.remark or gradebooks.moodle_remark(scores)) if scores else ""
