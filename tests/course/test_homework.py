"""In SAME, the keys of 1a, 1b and 1c are 26, 26 and 14, and each part has 2 points."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from conftest import SAME
from hosted import Solver

from quizrl.course import assignments, runs
from quizrl.course.records import Extension
from quizrl.exams import store
from quizrl.exams.desk.standings import Desk
from quizrl.exams.marks import review

THIRD = "questions:\n  - {prompt: Divide 1 by 3., key: 1/3, points: 2}\n"
PAIR = """
questions:
  - givens: {r: [3]}
    points: 4
    statement: Take ${{ r }}$.
    steps: {x: 2*r, y: r/9}
    parts: [{prompt: Find both., step: [x, y]}]
"""
WRITTEN = "questions:\n  - {prompt: Why discount?, kind: written, key: Sums converge., points: 4}\n"


def begun(hosted, terms="", questions=SAME):
    hosted.assign(f"{terms}\n{questions}")
    return Solver(hosted)


def due(hosted, **ahead):
    return f"due: {hosted.now() + timedelta(**ahead):%Y-%m-%d %H:%M:%S}"


def agreed(hosted, solver):
    """The total, which the page, the gradebook and the desk must all show."""
    points = hosted.grades(1)["s1"].points
    with Desk(hosted.course.exam_folder(1)).opened() as marks:
        assert marks.standing("s1").total == points == solver.total
    assert f"{points:g} of " in solver.client.get("/").text
    return points


def current(hosted):
    with hosted.course.opened() as rows:
        return runs.runs_of(rows.attempt(1, hosted.person("s1").number))[1][-1]


def current_keys(hosted):
    with store.opened(hosted.course.exam_folder(1)) as database:
        question = database.question(current(hosted).paper, 1).opened()
    parts = zip(question.labels, question.record.parts, strict=True)
    return {label: [x.kind.printed(x.key) for x in part.boxes] for label, part in parts}


def test_each_student_has_their_own_variant_with_feedback_at_once(hosted):
    solver = begun(hosted, questions="questions: [bellman.system, returns.continuing]")
    assert solver.client.get("/homework/1").status_code == 200 and not hosted.grades(1)
    assert hosted.keys(1, "s1") != hosted.keys(1, "s2")
    for label, keys in current_keys(hosted).items():
        assert "Right." in solver.check(label, *keys)
    assert agreed(hosted, solver) == 10
    assert "question 2" in solver.client.get("/homework/1").text


def test_a_slip_is_named_and_tries_run_out(hosted):
    solver = begun(hosted, "tries: 2")
    assert "Probably you" in solver.check("1a", "13")
    last = solver.form("1a", "26") | {"seen": "2-0"}
    assert "no tries left" in solver.check("1a", "12")
    assert solver.post(last).status_code == 409 and agreed(hosted, solver) == 0
    with hosted.course.opened() as rows:
        terms = replace(rows.assignment(1).terms, tries=3)
    hosted.change(assignments.change_terms, 1, terms)
    solver.check("1a", "26")
    assert agreed(hosted, solver) == 2


@pytest.mark.parametrize("text", ["", "idk", "1/(3", "1/3 or 5", "4 or 5", "0.3", "x" * 3000])
def test_an_unclear_answer_costs_no_try(hosted, text):
    solver = begun(hosted, "tries: 1", THIRD)
    assert all("Unclear, at no cost" in solver.check("1a", text) for _ in range(2))
    solver.check("1a", "0.333")
    assert agreed(hosted, solver) == 2


def test_a_free_check_tells_nothing_of_the_other_boxes(hosted):
    solver = begun(hosted, "tries: 1", PAIR)
    for pair in (("6", ""), ("7", ""), ("", "0.3"), ("6", "0.3"), ("7", "0.3")):
        page = solver.check("1a", *pair)
        assert page.count('class="verdict"') == page.count("Unclear, at no cost") == 1


def test_an_undecided_answer_can_go_to_staff_and_cannot_be_probed_for_ever(hosted):
    solver, other = begun(hosted, questions=THIRD), Solver(hosted, "s2")
    assert "Let staff mark it" in solver.check("1a", "0.3")
    assert "Waiting for staff" in solver.check("1a", "0.3", do="staff")
    for zeros in range(runs.MOST_DOUBTS + 1):
        other.check("1a", "0" * zeros + ".3")
    assert not other.is_open("1a")
    assert [x.pending for x in hosted.grades(1).values()] == [1, 1]


def test_a_repeated_request_or_a_second_tab_spends_nothing(hosted):
    solver = begun(hosted)
    first, second = solver.form("1a", "1"), solver.form("1a", "2")
    assert [solver.post(x).status_code for x in (first, first, second)] == [200, 200, 409]
    solver.check("1a", "1")
    hint = solver.form("1c", "", do="hint")
    solver.post(hint), solver.post(hint)
    assert len(current(hosted).checks) == 1 and current(hosted).hints == {"1c": 1}


def test_requests_at_the_same_moment_get_one_try(hosted):
    solver = begun(hosted, "tries: 1")
    tabs = [(Solver(hosted), solver.form("1a", str(guess))) for guess in range(1, 7)]
    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(lambda tab: tab[0].post(tab[1]).status_code, tabs))
    assert statuses == [200] + [409] * 5 and len(current(hosted).checks) == 1


def test_hints_cost_their_price_and_show_no_key(hosted):
    solver = begun(hosted, "hint_price: 0.25")
    for label in ("1a", "1b", "1c"):
        for _ in range(4):
            solver.check(label, "", do="hint")
    assert not any(f"<mn>{key}</mn>" in solver.page for key in (26, 14))
    taken = current(hosted).hints["1c"]
    assert 0 < taken < 4 and f"{25 * taken}% off for {taken} hint" in solver.check("1c", "14")
    assert agreed(hosted, solver) == 2 - taken / 2


def test_a_carried_answer_keeps_its_points_when_its_cause_is_mended(hosted):
    solver = begun(hosted)
    solver.check("1b", "20")
    assert "Carried." in solver.check("1c", "11") and agreed(hosted, solver) == 2
    solver.check("1b", "26")
    assert agreed(hosted, solver) == 4


def test_an_answer_is_carried_from_one_that_is_checked_after_it(hosted):
    solver = begun(hosted, "tries: 1\ncarried: 0.5")
    solver.check("1c", "11"), solver.check("1b", "20")
    assert agreed(hosted, solver) == 1


def test_the_best_try_counts_and_a_late_one_takes_nothing_from_it(hosted):
    solver = begun(hosted, f"{due(hosted, hours=1)}\nlate_penalty: 0.3", PAIR)
    solver.check("1a", "6", "5"), solver.check("1a", "7", "5")
    assert agreed(hosted, solver) == 2
    hosted.wait(days=1, hours=2)
    assert "loses 60%" in solver.page
    solver.check("1a", "6", "1/3")
    assert agreed(hosted, solver) == 2
    for hours, points in ((-1, 2.8), (1, 4)):
        extension = Extension(hosted.now() + timedelta(hours=hours))
        hosted.change(assignments.extend, 1, hosted.person("s1"), extension)
        assert agreed(hosted, solver) == points


def test_it_opens_and_closes_and_an_extension_is_for_one_student(hosted):
    opens = f"opens: {hosted.now() + timedelta(hours=1):%Y-%m-%d %H:%M}"
    solver = begun(hosted, f"{opens}\n{due(hosted, hours=2)}")
    assert "It opens" in solver.client.get("/homework/1").text
    early = [solver.client.get(solver.path), solver.client.post(f"{solver.path}/preview")]
    assert [x.status_code for x in early] == [404, 404]
    hosted.wait(hours=1)
    answer = solver.form("1a", "26")
    hosted.wait(hours=2)
    assert solver.post(answer).status_code == 409 and not hosted.grades(1)
    assert "solution</summary>" not in solver.page and "<mn>26</mn>" not in solver.page
    extension = Extension(hosted.now() + timedelta(hours=1))
    hosted.change(assignments.extend, 1, hosted.person("s1"), extension)
    assert 'value="26"' in solver.page and not Solver(hosted, "s2").is_open("1a")
    solver.post(answer)
    assert agreed(hosted, solver) == 2


def test_solutions_wait_for_release_and_close_the_work_for_good(hosted):
    solver = begun(hosted, "tries: 1")
    solver.check("1b", "20"), solver.check("1a", "26")
    assert "Worked solution" not in solver.page
    answer = solver.form("1c", "14")
    hosted.release(1)
    assert "Worked solution" in solver.page and agreed(hosted, solver) == 2
    hosted.change(assignments.unrelease, 1)
    assert solver.post(answer).status_code == 409 and "Worked solution" not in solver.page
    assert Solver(hosted, "s2").is_open("1c")


def test_a_fresh_variant_earns_full_credit_and_the_best_counts(hosted):
    solver = begun(hosted, "tries: 1\nfresh_variants: yes", "questions: [returns.continuing]")
    assert solver.fresh().status_code == 409
    first = current_keys(hosted)
    solver.check("1a", *first["1a"]), solver.check("1b", "", do="hint")
    stale, before = solver.form("1b", *first["1b"]), agreed(hosted, solver)
    solver.fresh(), solver.post({"form": stale["form"], "do": "fresh"})
    assert solver.post(stale).status_code == 409 and current(hosted).paper.endswith(" 2")
    solver.check("1a", "987"), solver.check("1b", "987")
    assert "An earlier variant" in solver.page and agreed(hosted, solver) == before > 0
    solver.fresh()
    assert current_keys(hosted) != first
    for label, keys in current_keys(hosted).items():
        solver.check(label, *keys)
    assert agreed(hosted, solver) == 10
    hosted.release(1)
    assert agreed(hosted, solver) == 10


@pytest.mark.parametrize(
    ("terms", "questions"),
    [("", "questions: [returns.continuing]"), *(("fresh_variants: yes", x) for x in (SAME, THIRD))],
)
def test_no_fresh_variant_unless_it_is_allowed_and_differs(hosted, terms, questions):
    solver = begun(hosted, f"tries: 1\n{terms}", questions)
    solver.check("1a", "987")
    assert solver.fresh().status_code == 409 and not solver.is_open("1a")


def test_a_written_part_goes_to_the_desk_and_pays_for_delay(hosted):
    solver = begun(hosted, f"{due(hosted, hours=1)}\nlate_penalty: 0.25", WRITTEN)
    hosted.wait(hours=2)
    page = solver.check("1a", "So that <b>the return</b> is finite")
    assert "Waiting for staff" in page and "converge" not in page and "<b>the" not in page
    assert hosted.grades(1)["s1"].pending == 1 and not solver.is_open("1a")
    folder = hosted.course.exam_folder(1)
    review.rule(folder, review.rulings_on(review.waiting(folder), "2", "", "Say why."))
    assert agreed(hosted, solver) == 1.5 and "Say why." in solver.page


def test_drafts_are_saved_and_previews_need_no_key(hosted):
    solver = begun(hosted)
    form = solver.form("1a")["form"]
    saved = hosted.save(solver.client, "s1", form, {"1b.0": "2+", "9z.0": "1"}).json
    assert list(saved[form]) == ["1b.0"] and 'value="2+"' in solver.page
    assert hosted.save(hosted.client("s2"), "s2", form, {"1b.0": "3"}).json == {form: None}
    right, wrong = (
        solver.client.post(f"{solver.path}/preview", data={"part": "1a", "text": x}).text
        for x in ("26", "27")
    )
    assert "26" in right and right.replace("26", "27") == wrong


def test_a_carried_answer_that_was_checked_before_its_cause_keeps_its_points_too(hosted):
    solver = begun(hosted)
    solver.check("1c", "11"), solver.check("1b", "20")
    assert agreed(hosted, solver) == 2
    solver.check("1b", "26")
    assert agreed(hosted, solver) == 4


@pytest.mark.parametrize(
    ("question", "guesses"),
    [
        ("key: true", ["false"]),
        ("key: red, wrong: [green, blue]", ["green"]),
        ("key: red, wrong: [green, blue, grey]", ["green", "blue"]),
        ("key: [red, green], wrong: [blue]", ["red", "green", "blue"]),
        ("key: 7", ["1", "2", "3"]),
    ],
)
def test_tries_are_too_few_to_go_through_the_options(hosted, question, guesses):
    solver = begun(hosted, questions=f"questions: [{{prompt: Which is it., {question}}}]")
    for guess in guesses:
        solver.check("1a", guess)
    assert "no tries left" in solver.page and not solver.is_open("1a")


@pytest.mark.parametrize(
    ("question", "typed", "told", "secret"),
    [
        ("key: 91*x, variables: {x: real}", "x", "differs from the key", "the key is"),
        ("key: '[91*x, 2]', kind: vector, variables: {x: real}", "x, 2", "1: it dif", "the key is"),
        ("key: 4/(1-0.9)", "4/1-0.9", "Brackets are probably", "would be right"),
        ("key: 'v_pi(s) = sum_a pi(a|s) q_pi(s,a)', kind: general", "v_pi(s) = sum_a q_pi(s,a)",
         "not weighted", "Take states"),
        ("key: Sums converge., rubric: [finite sums]", "FINITE SUMS", "Waiting", "finite sums"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("tries", [1, 3])
def test_no_reason_shows_the_key_before_release(hosted, question, typed, told, secret, tries):
    solver = begun(hosted, f"tries: {tries}", f"questions: [{{prompt: Find it., {question}}}]")
    page = solver.check("1a", typed)
    assert told in page and secret not in page
    hosted.release(1)
    assert secret in solver.page


def test_a_ruling_holds_for_its_own_variant_and_the_best_is_chosen_again(hosted):
    def rule(label, points, comment):
        hosted.marker.settle()
        with store.opened(hosted.course.exam_folder(1), writing=True) as database:
            review.override(database, "s1", label, points, "", comment)
        return agreed(hosted, solver)

    solver = begun(hosted, "tries: 1\nfresh_variants: yes", "questions: [returns.continuing]")
    solver.check("1a", "987")
    assert rule("1a", "1", "On the first.") == 1
    solver.fresh()
    page = solver.check("1a", "987")
    assert "An earlier variant earned 1." in page and "On the first." not in page
    solver.check("1b", *current_keys(hosted)["1b"])
    assert agreed(hosted, solver) > 1
    assert rule("1b", "0", "On the second.") == 1
    staff = hosted.client("staff")
    assert "On the first." in staff.get("/staff/1/students/paper?id=s1").text
    assert "lapsed" in staff.get("/staff/1/history").text
