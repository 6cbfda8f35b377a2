"""Each student's own scan as a PDF, with marks beside the boxes and worked solutions after them.

A PDF carries a digest of all that it was made from, and is put in place in one move. So a run
makes only those that are out of date, whatever became of the run before it.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from quizrl.errors import InputError
from quizrl.exams import store
from quizrl.exams.desk.cards import stamp_of
from quizrl.exams.layout import BoxPlace, Layout
from quizrl.exams.marks import grader
from quizrl.exams.marks.examiner import Examiner
from quizrl.exams.marks.scores import Score, to_hundredths
from quizrl.exams.marks.script import MarkedPart, MarkedQuestion, Script
from quizrl.exams.progress import Progress
from quizrl.files import write_whole
from quizrl.notation.printer import points
from quizrl.parallel import mapped, workers_for
from quizrl.render import images
from quizrl.scans.extra import needing_extra
from quizrl.scans.store import Scan, ScanStore
from quizrl.worksheet.marking import Outcome

RETURNED = "returned"  # in results/
_SECONDS = 0.5  # about what one paper takes
_LONGEST_NOTE = 220  # characters of a comment or slip in the margin. The solutions have all of it
_WORDS = {Outcome.PENDING: "Waiting for staff"}


class _Paper(NamedTuple):
    script: Script
    score: Score
    layout: Layout
    pages: dict[int, list[Scan]]
    path: Path
    basis: str  # as in `Score`, but for the corrections, which count only where they change a part

    @property
    def digest(self) -> str:
        images = [(x.page, x.digest, x.transform) for scans in self.pages.values() for x in scans]
        return stamp_of(self.basis, self.score.paper, list(self.score.parts.items()), images)


def give_back(
    database: store.ExamStore, scores: Sequence[Score], progress: Progress, is_wanted: bool | None
) -> dict[str, Path]:
    """Bring results/returned up to date, and give each student's file there.

    A PDF that is out of date is always removed first. It is made again if that `is_wanted`,
    which None means only where the folder is there already.
    """
    scans, folder = ScanStore(database), database.folder / grader.RESULTS / RETURNED
    begun = {copy.student: copy for copy in scans.begun()}
    if not (folder.exists() or (begun and is_wanted)):
        return {}
    from quizrl.render.pdf import printable  # slow to import
    from quizrl.render.pdf_assembly import digest_in

    def paper(score: Score) -> _Paper:
        copy, path = begun[score.student.id], folder / f"{score.student.file_name}.pdf"
        work = grader.work_of(database, score.student)
        script = grader.script_of(database, score.student, work)
        basis = grader.basis_of(database, score.student, work, {})
        return _Paper(script, score, scans.layout(copy), scans.pages(copy), path, basis)

    stale, files = [], {}
    for one in (paper(score) for score in scores if score.student.id in begun):
        if digest_in(one.path) == one.digest:
            files[one.score.student.id] = one.path
        else:
            stale.append(one.score)
    for path in {*folder.glob("*.pdf"), *folder.glob(".*.part")} - set(files.values()):
        path.unlink()
    if is_wanted is False:
        return files
    folder.mkdir(exist_ok=True)  # even if no copy has its student yet
    write = partial(_write, database.folder, grader.examiner(database))
    made = mapped(write, map(paper, stale), workers_for(len(stale) * _SECONDS))
    troubles: dict[str, list[str]] = {}
    for who, result in progress.track(made, "Giving back", len(stale)) if stale else ():
        if isinstance(result, Path):
            files[who] = result
        else:
            troubles.setdefault(result, []).append(who)
    for trouble, ids in troubles.items():
        others = f" and {len(ids) - 1} more" if ids[1:] else ""
        progress.notice(f"There is no marked PDF for {ids[0]}{others}: {trouble}")
    for score in stale:
        comments = " ".join(part.comment for part in score.parts.values())
        if printable(comments).count("?") > comments.count("?"):
            progress.notice(
                f"No font here has all of a comment to {score.student.id}, so their marked PDF "
                "has ? in it. Reword the comment, or send their page in results/feedback too."
            )
    return files


# A run of grading that gives the scans back too. Every command that writes results uses it.
grade = partial(grader.grade, give_back=give_back)


def _write(exam: Path, examiner: Examiner, paper: _Paper) -> tuple[str, Path | str]:
    """The student, and their file or why there is none."""
    images.look_in(exam)
    try:
        write_whole(paper.path, _pdf(exam, examiner, paper))
    except InputError as error:
        return paper.score.student.id, str(error)
    return paper.score.student.id, paper.path


def _pdf(exam: Path, examiner: Examiner, paper: _Paper) -> bytes:
    from quizrl.render.pdf import pdf, printable
    from quizrl.render.pdf_assembly import over_images

    with needing_extra():
        from quizrl.scans.pictures import page_jpeg
    score, layout, questions = paper.score, paper.layout, examiner.mark(paper.script)
    # Two scans of one page may be of two people's work, so neither is shown until one is chosen.
    sure = {page: scans[0] for page, scans in paper.pages.items() if len(scans) == 1}
    numbers = [n for n in range(1, layout.pages + 1) if n in paper.pages or layout.on_page(n)]
    pages = [
        {
            "lack": "" if n in sure else _lack(n, n in paper.pages),
            "outlined": n in sure and bool(sure[n].transform),
            "notes": list(_notes(layout, n, questions)),
        }
        for n in numbers
    ]
    typeset = pdf(
        "returned.typ",
        title=examiner.settings.title,
        size=layout.size,
        student=printable(f"{score.student.name} {score.student.id}".strip()),
        total=f"{to_hundredths(score.total)} of {to_hundredths(score.most)}",
        pending=score.pending,
        pages=pages,
        questions=[_question(n, x, examiner.settings.paper) for n, x in enumerate(questions, 1)],
    )
    scans = (page_jpeg(exam, sure[n], layout.size) if n in sure else None for n in numbers)
    return over_images(typeset, scans, layout.size, paper.digest)


def _lack(page: int, is_repeated: bool) -> str:
    state = "was scanned twice, and staff have yet to choose" if is_repeated else "is not scanned"
    return f"Page {page} {state}."


def _notes(
    layout: Layout, page: int, questions: Sequence[MarkedQuestion]
) -> Iterator[dict[str, object]]:
    """What goes beside each part whose boxes are on this page."""
    for question in questions:
        for part in question.parts:
            places = layout.of_part(part.label)
            if own := [x for x in places if x.page == page]:
                boxes = [{"rect": x.rect, "outcome": _outcome(part, x, len(places))} for x in own]
                yield _part(part, _LONGEST_NOTE) | {"boxes": boxes}


def _outcome(part: MarkedPart, place: BoxPlace, count: int) -> Outcome:
    return part.marks[place.number].outcome if len(part.marks) == count else part.outcome


def _part(part: MarkedPart, longest: int) -> dict[str, object]:
    from quizrl.render.pdf import printable

    def shown(text: str) -> str:
        return printable(text if len(text) <= longest else f"{text[:longest]}…")

    is_partly = part.outcome == Outcome.WRONG and part.earned
    slips = dict.fromkeys(mark.slip for mark in part.marks if mark.slip)
    is_read = any(mark.read_as for mark in part.marks) and not part.decided
    return {
        "label": part.label,
        "outcome": part.outcome,
        "word": "Partly right" if is_partly else _WORDS.get(part.outcome, part.outcome.title()),
        "points": f"{points(part.earned)} of {points(part.points)}",
        "read": shown(part.typed) if is_read and part.outcome != Outcome.PENDING else "",
        "decided": shown(part.decided[:1].upper() + part.decided[1:]),
        "slip": shown("; ".join(slips)),
        "comment": shown(part.comment),
    }


def _question(number: int, question: MarkedQuestion, size: str) -> dict[str, object]:
    from quizrl.render.typst_figures import diagram
    from quizrl.render.typst_markup import typst

    record, marked = question.record, [_part(x, 10_000) for x in question.parts]
    parts = [
        {
            "label": part.label,
            "prompt": typst(part.prompt),
            "options": list(map(typst, part.options)),
            "solution": typst(solution),
            "answer": typst(part.answer),
            "mark": None if question.is_whole else marked[index],
        }
        for index, (part, solution) in enumerate(zip(record.parts, record.solutions, strict=True))
    ]
    return {
        "title": f"{number}. {record.title}",
        "points": f"{points(question.earned)} of {points(question.points)}",
        "statement": typst(record.statement),
        "figure": record.figure and diagram(record.figure, size),
        "mark": marked[0] if question.is_whole else None,
        "parts": parts,
    }
