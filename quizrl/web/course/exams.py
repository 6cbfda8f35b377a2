"""A student's exam: before it, during it, handed in, and released."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizrl.course import papers, sittings
from quizrl.exams.labels import question_of
from quizrl.web.course.home import course_page, released_page, row_of
from quizrl.web.course.visitors import course, person
from quizrl.web.pages import posted_boxes, previewed, sitting_page

routes = Blueprint("exams", __name__, url_prefix="/exams/<int:number>")


@routes.get("")
def show(number: int) -> str:
    with course().coursework(person()).opened(writing=False) as work:
        row = row_of(work.course, number, is_exam=True)
        sitting = sittings.sitting_of(work.course, row.assignment, work.person)
        saved = work.drafts(sitting.form) if sitting else {}
    if row.assignment.is_released:
        marked = papers.marked_paper(course().exam_folder(number), person())
        return released_page(row.assignment, row.attempt, marked)
    if not sitting:
        return course_page("before_exam", row=row, time=work.now)
    if not sitting.is_running(work.now):
        return course_page("handed_in", row=row, sitting=sitting, texts=sitting.texts(saved))
    paper = papers.paper_of(course().exam_folder(number), person())
    questions = [stored.unsolved(paper.bank) for stored in paper.questions]
    return sitting_page(sitting, paper.edition, questions, saved, is_hosted=True)


@routes.post("/begin")
def begin(number: int) -> ResponseReturnValue:
    with course().opened() as rows:
        row = row_of(rows, number, is_exam=True)
    if not row.attempt and row.window.is_open(rows.now):
        paper = papers.paper_of(course().exam_folder(number), person())
        with course().coursework(person()).opened() as work:
            sittings.begin(work, work.assignment(number), paper.questions)
    return redirect(url_for(".show", number=number), 303)


@routes.post("/hand-in")
def hand_in(number: int) -> ResponseReturnValue:
    with course().coursework(person()).opened() as work:
        if sitting := sittings.with_form(work, f"exam-{number}"):
            sitting.hand_in(work, posted_boxes(sitting.box_names))
    return redirect(url_for(".show", number=number), 303)


@routes.post("/preview")
def preview_box(number: int) -> str:
    label = request.form.get("part", "")
    with course().coursework(person()).opened(writing=False) as work:
        sitting = sittings.with_form(work, f"exam-{number}")
    if not sitting or label not in sitting.attempt.data["boxes"]:
        abort(404)
    folder = course().exam_folder(number)
    question = papers.unsolved_question(folder, person().id, question_of(label))
    return previewed(question.record.parts[question.labels.index(label)])
