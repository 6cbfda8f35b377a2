import io
import re

import pytest
from conftest import SAME
from hosted import Solver

from quizrl.bank import catalog
from quizrl.bank.record import Record
from quizrl.bank.variant import Variant
from quizrl.course import papers, runs, slips
from quizrl.course.practice import PracticeAccount
from quizrl.practice import exercise

POOL = "returns.concepts"


def account(hosted, who="s1"):
    return PracticeAccount.of(hosted.course, hosted.person(who))


def asked(hosted, who="s1"):
    with account(hosted, who).opened() as store:
        return exercise.stored(store)


def choose(client, name):
    return client.post("/practice/topics", data={"only": name}, follow_redirects=True)


def act(client, shown, do, *texts):
    data = {"form": shown.form, "do": do} | {f"box.{n}": x for n, x in enumerate(texts)}
    return client.post("/practice/", data=data, follow_redirects=True)


def own_record(hosted):
    paper = papers.paper_of(hosted.course.exam_folder(1), hosted.person("s1"))
    return paper.questions[0].opened().record


def test_each_student_practises_what_was_set_and_earns_no_marks(hosted):
    hosted.assign(SAME), hosted.assign("questions: [bellman.system]", "--exam")
    client = hosted.client("s1")
    for path in ("/practice", "/practice/topics", "/practice/progress"):
        page = client.get(path).text
        addresses = re.findall(r'(?:action|data-preview)="([^"]*)"', page)
        assert addresses and all(x.startswith("/practice") for x in addresses)
    assert str(hosted.folder) not in page
    while not (shown := asked(hosted)).is_done:
        act(client, shown, "check", *(x.kind.printed(x.key) for x in shown.part.boxes))
    assert shown.record.family == "returns.continuing" and shown.score == 1
    assert "1 problem so far" in client.get("/practice/progress").text
    assert "0 problems" in hosted.client("s2").get("/practice/progress").text
    assert not hosted.grades(1) and "bellman" not in client.get("/practice/progress/export").text


def test_drafts_of_practice_are_the_student_s_own(hosted):
    client = hosted.client("s1")
    choose(client, "returns.continuing")
    draft = {"form": asked(hosted).form, "box": "box.0", "time": 5, "text": "77+"}
    assert hosted.client("s2").post(f"/drafts/{account(hosted).id}", data=draft).status_code == 409
    client.post(f"/drafts/{account(hosted).id}", data=draft)
    assert 'value="77+"' in client.get("/practice").text


def test_no_blueprint_is_taken(hosted):
    client = hosted.client("s1")
    assert 'name="file"' not in client.get("/practice/topics").text
    for data in ({"file": (io.BytesIO(SAME.encode()), "mine.yaml")}, {"course": "quiz"}):
        assert client.post("/practice/topics", data=data | {"exam": ""}).status_code == 400


@pytest.mark.parametrize("options", [(), ("--exam",)])
def test_a_pool_is_left_out_until_its_assignment_is_released(hosted, options):
    client = hosted.client("s1")
    choose(client, POOL)
    before = asked(hosted)
    hosted.assign(f"questions: [{POOL}]", *options)
    assert act(client, before, "solution").status_code == 409
    for path, data in (("topics", {"only": POOL}), ("first", {"family": POOL}), ("next", {})):
        client.post(f"/practice/{path}", data=data | {"same": ""})
        assert asked(hosted).record.family != POOL
    assert POOL not in client.get("/practice/topics").text
    hosted.release(1)
    choose(client, POOL)
    assert asked(hosted).record.family == POOL


def test_homework_and_an_exam_ask_a_student_different_questions_of_a_list(hosted):
    for options in ([], ["--exam"], []):
        hosted.assign(f"questions: [{POOL}]", *options)
    for who in map(hosted.person, ("s1", "s2")):
        own = [papers.paper_of(hosted.course.exam_folder(n), who).questions[0] for n in (1, 2, 3)]
        prompts = [part.prompt for x in own for part in x.opened().record.parts]
        assert len(set(prompts)) == len(prompts) > 6


def test_one_s_own_variant_is_never_asked(hosted, monkeypatch):
    hosted.assign("questions: [returns.continuing]", "--exam")
    own, draw = own_record(hosted), exercise.draw
    same = Variant(catalog.load(own.family).reading(own.givens))
    assert not account(hosted).syllabus.allowed(Record.of(same))
    monkeypatch.setattr(exercise, "draw", lambda x, *y: same if x.id == own.family else draw(x, *y))
    assert choose(hosted.client("s1"), own.family).status_code == 200
    assert asked(hosted).record.family != own.family


def answered(record):
    return {(part.prompt, part.answer) for part in record.parts if part.boxes}


@pytest.mark.parametrize("options", [(), ("--exam",)])
def test_no_part_has_one_s_own_key_and_no_absence_tells_it(hosted, options):
    family = catalog.load("bounds.no-free-lunch")
    hosted.assign(f"questions: [{family.id}]", *options)
    own, syllabus = own_record(hosted), account(hosted).syllabus
    drawn = [Record.of(exercise.draw(family, str(seed))) for seed in range(60)]
    allowed = list(filter(None, map(syllabus.allowed, drawn)))
    assert any(answered(own) & answered(x) for x in drawn) and len(allowed) > 5
    assert not any(answered(own) & answered(x) for x in allowed)
    # Part (d) is 1/2, 2/3 or 3/4, so to show two of those would tell the third.
    assert not any(x.parts[3].boxes or x.solutions[3] for x in allowed)


def test_an_exam_s_families_cannot_be_told_from_the_rest_of_their_topic(hosted):
    record = Record.of(exercise.draw(catalog.load("bounds.no-free-lunch"), "1"))
    hosted.assign("questions: [bounds.union]")
    assert account(hosted).syllabus.allowed(record) == record
    hosted.assign("questions: [bounds.union]", "--exam")
    assert not account(hosted).syllabus.allowed(record).parts[3].boxes
    hosted.release(2)
    assert account(hosted).syllabus.allowed(record) == record


def test_a_problem_goes_on_without_a_part_that_new_work_closes(hosted):
    client = hosted.client("s1")
    choose(client, "bounds.no-free-lunch")
    token = asked(hosted).token
    hosted.assign("questions: [bounds.union]", "--exam")
    assert "is not asked until" in client.get("/practice").text
    while not (shown := asked(hosted)).is_done:
        assert shown.part.label != "d"
        act(client, shown, "check", *(x.kind.printed(x.key) for x in shown.part.boxes))
    assert (shown.token, shown.score) == (token, 1)


def test_practice_is_closed_during_one_s_own_exam(hosted):
    hosted.assign(SAME, "--exam")
    client = hosted.client("s1")
    client.get("/practice"), client.post("/exams/1/begin")
    for rule in (x for x in hosted.app.url_map.iter_rules() if x.rule.startswith("/practice")):
        for method in rule.methods & {"GET", "POST"}:
            assert client.open(rule.rule, method=method).status_code == 403, rule
    assert hosted.client("s2").get("/practice").status_code == 200
    client.post("/exams/1/hand-in")
    assert client.get("/practice").status_code == 200


def test_staff_see_the_week_s_slips_of_homework_and_practice(hosted):
    hosted.assign(SAME)
    Solver(hosted).check("1a", "13")
    client = hosted.client("s2")
    choose(client, "returns.continuing")
    [first] = slips.weekly(hosted.course)
    with hosted.course.opened() as rows:
        [slip] = runs.runs_of(rows.attempts(1)[0])[1][0].checks[0].slips
    with account(hosted, "s2").opened() as store:
        shown = exercise.stored(store)
        shown.turn.misses, shown.turn.slips = 1, {slip: first.sentence}
        shown.save(store)
    client.post("/practice/next")
    page = hosted.client("staff").get("/staff/slips").text
    assert all(
        x in page for x in (first.sentence, "2 of 2 students", "Homework 1, 1a", "Practice:")
    )
    hosted.wait(days=8)
    assert not slips.weekly(hosted.course) and slips.weekly(hosted.course, 1)[0].times == 2
    Solver(hosted, "s2").check("1a", "13")
    assert [x[1:4] for x in slips.weekly(hosted.course)] == [(1, 1, 2)]
