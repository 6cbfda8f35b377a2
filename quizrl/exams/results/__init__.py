"""What a run of grading leaves in results/."""

from pathlib import Path

from quizrl.exams.results import gradebooks
from quizrl.exams.results.report import report
from quizrl.exams.scores import Graded
from quizrl.exams.sheets import as_text, write_table
from quizrl.exams.store import Store
from quizrl.exams.workbooks import write_workbook


def write_results(folder: Path, database: Store, graded: Graded, has_feedback: bool) -> None:
    scores, changes, students, _ = graded
    edition = database.edition
    title, labels = edition.settings.title, list(database.points)
    grades = list(gradebooks.grades(students, scores, labels, edition))
    for_people = {
        "grades.csv": grades,
        "mail-merge.csv": gradebooks.mail_merge(scores, folder.parent if has_feedback else None),
        **({"changes.csv": gradebooks.changed(changes)} if changes else {}),
    }
    for name, rows in for_people.items():
        cells = ([as_text(x) if isinstance(x, str) else x for x in row] for row in rows)
        (folder / name).write_bytes(write_table(cells).encode("utf-8-sig"))
    for name, upload in (("canvas.csv", gradebooks.canvas), ("moodle.csv", gradebooks.moodle)):
        (folder / name).write_bytes(write_table(upload(title, scores)).encode())
    write_workbook(folder / "grades.xlsx", grades, [16, 24, 12], numbers=True)
    (folder / "report.html").write_bytes(report(database, len(students), scores).encode())
