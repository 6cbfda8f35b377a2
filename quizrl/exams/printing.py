"""Papers, solutions, and the sheets that go with them, as files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from quizrl.exams.covers import Cover
from quizrl.exams.html_paper import html_paper
from quizrl.exams.layout import Copy, Layout, PageCode, copy_code
from quizrl.exams.marking_scheme import scheme
from quizrl.exams.pagination import Plan, paginate
from quizrl.exams.paper import Edition, IssuedQuestion
from quizrl.exams.pdfs import Front, Printed
from quizrl.exams.roster import ALL_PAPERS, Student
from quizrl.exams.spaces import Space, spaces_of
from quizrl.exams.spreadsheets import POINTS, VERSION
from quizrl.exams.store import MARKS, ExamStore
from quizrl.files import write_whole
from quizrl.render.pdf import can_print
from quizrl.render.pdf_assembly import Stamp, Typeset, collate, merge
from quizrl.spreadsheets import write_workbook

_COPIES = 30  # of lettered papers, for a class of unknown size

PRECISION = (
    "Write each answer in its box. Give a number exactly, as in 7/3, or as a decimal with at least "
    "3 significant digits. Give counts, sample sizes and the numbers in a formula exactly."
)
_NOTATION = (
    "write gamma for $\\gamma$ and v(A) for $v_\\pi(A)$. "
    "Put a denominator in brackets, as in 1/(2N)."
)
ON_PAGE = (PRECISION, f"As you type, {_NOTATION}")
_IF_TYPED = (
    f"If you type your answers, {_NOTATION} Where a part has several boxes, list them in order, as "
    "in 4, 2.5. Put several actions for one box in braces, as in {up, down}."
)
_ON_PAPER = (
    f"{PRECISION} Where a box has squares, tick your choice. To take a tick back, fill its square "
    "in. Keep the corner marks and codes clean. Use ink or a dark pencil.",
    _IF_TYPED,
)


class Written(NamedTuple):
    layout: Layout | None  # of the paper's PDF, if one is made
    notice: str


def front_of(edition: Edition, on_paper: Sequence[str] = _ON_PAPER) -> Front:
    cover = Cover(*edition.cover)
    return Front([edition.settings.instructions, *on_paper], edition.formulas, cover)


def plan_pages(
    edition: Edition,
    sample: Sequence[IssuedQuestion],
    spaces: Sequence[Sequence[Space]],
    on_paper: Sequence[str] = _ON_PAPER,
) -> Plan:
    """Where papers that are like the sample turn the page, and each part's room."""
    paper = Printed(edition.settings, edition.versions[:1], sample)
    return paginate(paper.heights(front_of(edition, on_paper)), spaces)


def plan_alone(
    edition: Edition, questions: Sequence[IssuedQuestion], on_paper: Sequence[str]
) -> Plan:
    """As `plan_pages`, for a paper that is its own sample, such as a student's mock exam."""
    settings, total = edition.settings, sum(x.points for x in questions)
    minutes = [settings.minutes_for(x.points / total) for x in questions]
    each = zip(questions, minutes, strict=True)
    spaces = [spaces_of([x.record], its, {}, settings.space) for x, its in each]
    return plan_pages(edition, questions, spaces, on_paper)


def write_paper(
    folder: Path,
    edition: Edition,
    owner: Student,
    questions: Sequence[IssuedQuestion],
    plan: Plan,
    on_paper: Sequence[str] = _ON_PAPER,
) -> Written:
    """The paper of a student or of a version, and its solution."""
    student = Student("") if edition.versions else owner
    version = owner.id if edition.versions else ""
    paper = Printed(edition.settings, version, questions)
    own = edition.settings.instructions
    printed = _printable(student) if "pdf" in edition.formats else student
    layout, notice = None, ""
    for name, solved in (("papers", False), ("solutions", True)):
        stem = folder / name / owner.file_name
        if "html" in edition.formats:
            text = html_paper(edition, paper, student, solved, [own, *ON_PAGE])
            write_whole(Path(f"{stem}.html"), text)
        if "latex" in edition.formats:
            from quizrl.exams.latex_paper import write_latex  # seldom needed

            unscanned = None if solved else front_of(edition, (PRECISION, _IF_TYPED))
            # Under the PDF's own name, compiling it would replace the paper that can be scanned.
            source = Path(f"{stem}-editable.tex" if "pdf" in edition.formats else f"{stem}.tex")
            told = write_latex(source, paper, student, unscanned, plan)
            notice = notice or told
        if "pdf" in edition.formats:
            if solved:
                data = paper.solution(printed)
            else:
                data = paper.paper(printed, front := front_of(edition, on_paper), plan)
                layout = paper.layout(typeset := Typeset(data))
                if front.cover.encoded_pdf:
                    typeset.put_cover(front.cover.pdf)
                code = copy_code(edition.code, owner.id, owner.id, layout)
                data = typeset.stamped([] if version else _stamps(code, layout))
            write_whole(Path(f"{stem}.pdf"), data)
    if printed == student:
        return Written(layout, notice)
    return Written(
        layout,
        f"No font here can print the name of {student.id}, so the PDF has a blank line for it. "
        "Install a font for that script, such as one of the Noto fonts, to have it printed.",
    )


def _printable(student: Student) -> Student:
    """The student as the PDF names them. A name that no font has is left for them to write."""
    if can_print(f"{student.id} {student.name}"):
        return student
    return Student(student.id if can_print(student.id) else student.file_name)


def write_sheets(
    folder: Path,
    edition: Edition,
    version: str,
    questions: Sequence[IssuedQuestion],
    bank: Path | None,
) -> None:
    """A version's answer sheet, and its marking scheme."""
    paper = Printed(edition.settings, version, questions)
    write_whole(folder / "papers" / f"{version}-answer-sheet.pdf", paper.answer_sheet())
    marking = paper.marking_scheme([scheme(question.record, bank) for question in questions])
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
        write_workbook(folder / MARKS, rows, [14, 24, *[10] * (len(labels) + 1)])


def keep_layout(database: ExamStore, paper: str, layout: Layout) -> None:
    """Store a paper's layout and, if the paper is one student's, its single copy."""
    database.add_layout(paper, layout)
    if not database.edition.versions:
        code = copy_code(database.edition.code, paper, paper, layout)
        database.keep_copy(Copy(code, paper, paper, paper))


def write_copies(database: ExamStore, target: Path, count: int = 0) -> None:
    """Numbered copies of the versions in turn, in one PDF. Those that exist stay as they are.

    With no `count`, there are enough for the class and a few to spare.
    """
    letters, size = database.edition.versions, len(database.students())
    layouts = {x: layout for x in letters if (layout := database.layout(x))}
    made = len(database.copies())
    count = count or (size + 2 + size // 20 if size else _COPIES)
    if not layouts or count <= made:
        return
    for number in range(made + 1, count + 1):
        name, letter = str(number), letters[(number - 1) % len(letters)]
        code = copy_code(database.edition.code, name, letter, layouts[letter])
        database.keep_copy(Copy(code, name, letter))
    masters = database.folder / "papers"
    copies = (
        (masters / f"{x.paper}.pdf", _stamps(x.code, layouts[x.paper], f"Copy {x.name}"))
        for x in database.copies()
    )
    (target / "papers").mkdir(exist_ok=True)
    collate(copies, target / "papers" / f"{ALL_PAPERS}.pdf")


def merge_papers(target: Path, students: Sequence[Student], folders: Sequence[Path]) -> None:
    """Put all papers that these folders have in one PDF for printing."""
    places = ([x / "papers" / f"{student.file_name}.pdf" for x in folders] for student in students)
    files = [path for paths in places if (path := next(filter(Path.exists, paths), None))]
    if len(files) > 1:
        merge(files, target / "papers" / f"{ALL_PAPERS}.pdf")


def _stamps(code: str, layout: Layout, caption: str = "") -> list[Stamp]:
    """The stamp of each page of the copy that has this code."""
    return [
        Stamp([(str(PageCode(code, page, n)), x) for n, x in enumerate(layout.codes)], caption)
        for page in range(1, layout.pages + 1)
    ]
