"""What staff do in the browser, from making an assignment to releasing its marks."""

import csv
import io
import re
import zipfile
from datetime import UTC, datetime

import pytest
from conftest import run

from quizrl.course.folder import Course
from quizrl.notation.tree import Rational

TWO_PARTS = """
title: Quiz
time: 30
questions:
  - {prompt: What is 2 + 2?, key: 4, points: 4}
  - {prompt: What is 3 + 3?, key: 6, points: 6}
"""


@pytest.fixture
def staff(hosted):
    return hosted.client("staff")


def post(client, path, status=303, **form):
    reply = client.post(path, data={k.replace("__", "-"): x for k, x in form.items()})
    assert reply.status_code == status, re.findall('role="alert">(.*)', reply.text)
    return reply


def stored(hosted, number=1):
    with hosted.course.opened() as rows:
        return rows.assignment(number)


def sit(hosted, who, boxes, hand_in=True):
    client = hosted.client(who)
    post(client, "/exams/1/begin")
    assert hosted.save(client, who, "exam-1", boxes).status_code < 300
    if hand_in:
        post(client, "/exams/1/hand-in")
    return client


def table(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_students_see_an_assignment_only_while_it_is_published(hosted, staff):
    student = hosted.client("s1")
    post(staff, "/staff/new", kind="exam", title="Week 3", family=["returns.continuing"])
    assert "Answer:" in staff.get("/staff/1/preview").text
    assert "Week 3" not in student.get("/").text
    assert student.post("/exams/1/begin").status_code == 404
    post(staff, "/staff/1/terms", title="Week 4", publish="")
    sit(hosted, "s1", keys := hosted.keys(1, "s1"), hand_in=False)
    assert "Week 4" in student.get("/exams/1").text
    post(staff, "/staff/1/withdraw")
    assert student.get("/exams/1").status_code == 404
    assert "worked on it" in post(staff, "/staff/1/delete", 400).text
    post(staff, "/staff/1/terms", title="Week 4", publish="")
    post(student, "/exams/1/hand-in")
    grade = hosted.grades(1)["s1"]
    assert keys and grade.points == grade.most > 0


def test_a_draft_can_be_deleted(hosted, staff):
    post(staff, "/staff/new/named", name="quiz")
    assert not stored(hosted).is_exam
    post(staff, "/staff/1/delete")
    assert not stored(hosted) and not hosted.course.exam_folder(1).exists()
    hosted.marker.settle()


def test_terms_are_in_the_courses_zone_and_in_per_cent(hosted, staff):
    hosted.assign(TWO_PARTS)
    post(staff, "/staff/settings", title="RL", zone="america/new york")
    terms = {"opens": "2027-03-01T09:00", "due": "2027-07-02T17:00", "late_penalty": "12,5%"}
    post(staff, "/staff/1/terms", title="Quiz", hint_price="0", fresh_variants="yes", **terms)
    kept = stored(hosted).terms
    assert kept.opens == datetime(2027, 3, 1, 14, tzinfo=UTC)
    assert kept.due == datetime(2027, 7, 2, 21, 0, 59, tzinfo=UTC)
    assert (kept.late_penalty, kept.hint_price, kept.fresh_variants) == (Rational(1, 8), 0, True)
    assert 'value="2027-07-02T17:00"' in staff.get("/staff/1").text


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"opens": "2027-03-02T09:00", "due": "2027-03-01T09:00"}, "due before it opens"),
        ({"due": "9999-12-31T23:59"}, "Due: "),
        ({"tries": "0"}, "Tries at each part: "),
        ({"late_penalty": "150"}, "Late penalty: "),
    ],
)
def test_bad_terms_come_back_as_they_were_typed(hosted, staff, form, said):
    hosted.assign(TWO_PARTS)
    before, page = stored(hosted), post(staff, "/staff/1/terms", 400, title="New", **form).text
    assert said in page and all(f'value="{x}"' in page for x in ("New", *form.values()))
    assert stored(hosted) == before


def test_staff_see_who_has_begun_saved_and_handed_in(hosted, staff):
    hosted.assign(TWO_PARTS, "--exam")
    student = sit(hosted, "s1", {"1a.0": "41"}, hand_in=False)
    sitting = staff.get("/staff/1/progress?stage=sitting").text
    assert "Student One" in sitting and "1 of 2" in sitting and "Student Two" not in sitting
    assert "<code>41</code>" in staff.get("/staff/1/progress/2/paper").text
    assert "Student One may still work" in post(staff, "/staff/1/release", 400).text
    post(student, "/exams/1/hand-in")
    assert re.findall(r">(\d+ [a-z ]+)</a>", staff.get("/staff/1").text) == [
        "1 not begun",
        "1 handed in",
    ]


def test_a_reopened_sitting_keeps_its_answers_and_has_the_minutes_given(hosted, staff):
    hosted.assign(TWO_PARTS, "--exam")
    student = sit(hosted, "s1", {"1a.0": "4"})
    hosted.wait(days=9)
    assert hosted.grades(1)["s1"].points == 4
    post(staff, "/staff/1/progress/2/reopen", left="10")
    hosted.wait(minutes=9.5)
    hosted.save(student, "s1", "exam-1", {"2a.0": "6"})
    hosted.wait(minutes=2)
    assert hosted.grades(1)["s1"].points == 10
    post(staff, "/staff/1/release")
    assert "Take back the release" in post(staff, "/staff/1/progress/2/reopen", 400, left="5").text


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/staff/1/terms", {"title": "Quiz", "time": "45"}),
        ("/staff/1/progress/2/extension", {"minutes": "15"}),
        ("/staff/people/2", {"name": "Student One", "extra-time": "50"}),
    ],
)
def test_more_time_lets_a_sitting_that_ran_out_go_on(hosted, staff, path, form):
    hosted.assign(TWO_PARTS, "--exam")
    student = sit(hosted, "s1", {"1a.0": "4"}, hand_in=False)
    hosted.wait(minutes=35)
    assert hosted.grades(1)["s1"].points == 4
    post(staff, path, **form)
    hosted.save(student, "s1", "exam-1", {"2a.0": "6"})
    hosted.wait(minutes=11)
    assert hosted.grades(1)["s1"].points == 10


def test_a_correction_is_tried_made_and_undone(hosted, staff):
    hosted.assign(TWO_PARTS, "--exam")
    sit(hosted, "s1", {"1a.0": "5", "2a.0": "6"})
    assert hosted.grades(1)["s1"][1:3] == (6, 10)
    accept = {"part": "1a", "remedy": "accept", "value": "5"}
    assert "4 of 4" in post(staff, "/staff/1/corrections", 200, **accept, **{"try": ""}).text
    assert hosted.grades(1)["s1"][1:3] == (6, 10)
    post(staff, "/staff/1/corrections", **accept)
    post(staff, "/staff/1/corrections", part="2", remedy="drop")
    assert hosted.grades(1)["s1"][1:3] == (4, 4)
    post(staff, "/staff/1/corrections/undo", number="2")
    assert hosted.grades(1)["s1"][1:3] == (10, 10)
    assert "no part" in post(staff, "/staff/1/corrections", 400, part="7", remedy="full").text
    assert "1 marked · 1 absent" in staff.get("/staff/1/report").text
    assert table(staff.get("/staff/1/parts.csv").text)[1][-2:] == ["4", "6"]


def test_the_gradebook_tells_final_marks_from_the_rest(hosted, staff):
    hosted.assign(TWO_PARTS.replace("Quiz", "=Quiz"), "--exam")
    sit(hosted, "s1", {"1a.0": "4"})
    sit(hosted, "s2", {"1a.0": "4", "2a.0": "about (6"})
    assert table(run("course", "grades", hosted.folder).stdout) == [
        ["student", "name", "email", "'=Quiz (out of 10)", "total", "max", "provisional"],
        ["s1", "Student One", "s1@example.edu", "4", "4", "10", "'=Quiz"],
        ["s2", "Student Two", "s2@example.edu", "4", "4", "10", "'=Quiz"],
    ]
    assert "released" in run("course", "grades", hosted.folder, "--canvas", 1, status=2).stderr
    assert "1 answer to mark" in staff.get("/staff/1").text
    post(staff, "/staff/1/release")
    assert [x[-1] for x in table(staff.get("/staff/grades/grades.csv").text)[1:]] == ["", "'=Quiz"]
    assert "4*" in staff.get("/staff/grades").text
    moodle = table(staff.get("/staff/grades/upload?assignment=1&system=moodle").text)
    assert moodle[1:] == [["s1@example.edu", "40.00", "4.00", "s1"]]
    canvas = table(run("course", "grades", hosted.folder, "--canvas", 1).stdout)
    assert [x[-1] for x in canvas[1:]] == ["10.00", "4.00"]
    post(staff, "/staff/1/unrelease")
    assert not hosted.grades(1)["s1"].is_final


def test_a_paper_with_a_part_dropped_alone_is_scaled_up(hosted, staff):
    hosted.assign(TWO_PARTS, "--exam")
    for who in ("s1", "s2"):
        sit(hosted, who, {"1a.0": "4"})
    post(staff, "/staff/1/corrections", part="2", remedy="drop", student="s2")
    assert [x[3] for x in table(run("course", "grades", hosted.folder).stdout)[1:]] == ["4", "10"]


def test_a_roster_adds_matches_and_removes_without_losing_work(hosted, staff):
    hosted.assign(TWO_PARTS, "--exam")
    student = sit(hosted, "s2", {"1a.0": "4"})
    text = "First name;Last name;ID number;Email address\nÉ;Un;77;S1@example.edu\nN;Ew;78;n@x.edu\n"
    file = io.BytesIO((text + "A;Teacher;staff;t@x.edu\n").encode("cp1252")), "class.csv"
    page = post(staff, "/staff/people/roster", 200, roster=file, remove__others="").text
    assert "added: 1. Already on the course: 1." in page and "now removed: Student Two" in page
    assert "still staff" in page and hosted.person("s1").name == "É Un"
    assert student.get("/").status_code == 401 and not hosted.grades(1)
    post(staff, "/staff/people/3/active", back="")
    assert hosted.grades(1)["s2"].points == 4


def test_a_revoked_link_stops_working_and_the_new_one_works(hosted, staff):
    def links():
        return {x[0]: x[2] for x in table(staff.get("/staff/people/links.csv").text)[1:]}

    old, student = links(), hosted.client("s1")
    for number in (1, 2):
        post(staff, f"/staff/people/{number}/revoke")
    new, browser = links(), hosted.app.test_client()
    assert student.get("/").status_code == 401 and new["s2"] == old["s2"]
    assert [browser.get(x["s1"]).status_code for x in (old, new)] == [403, 303]
    assert new["staff"] in staff.get("/staff/people/1").text
    post(staff, "/staff/people/revoke")
    assert [who for who, link in links().items() if link == new[who]] == ["staff"]


def test_staff_cannot_lock_themselves_out(hosted, staff):
    post(staff, "/staff/people", id="ta", name="An Assistant", role="staff")
    post(staff, "/staff/people/1/active", 400)
    post(staff, "/staff/people/1", 400, role="student")
    assert hosted.person("staff").name == "Course staff"
    assistant = hosted.client("ta")
    post(assistant, "/staff/people/1/active")
    post(staff, "/staff/people/4/active", 401)
    assert assistant.get("/staff").status_code == 200


def test_enrol_adds_a_person_or_a_roster(hosted, write):
    link = run("course", "enrol", hosted.folder, "ta", "An Assistant", "--staff").stdout.strip()
    assert hosted.app.test_client().get(link).location == "/staff"
    assert "already" in run("course", "enrol", hosted.folder, "TA", status=2).stderr
    said = run("course", "enrol", hosted.folder, "--roster", write("r.csv", "id\ns1\ns3\n")).stdout
    assert "added: 1" in said and "still on the course: Student Two" in said
    run("course", "enrol", hosted.folder, status=2)


def test_a_downloaded_backup_is_a_course(hosted, staff, tmp_path):
    hosted.assign(TWO_PARTS, "--exam")
    sit(hosted, "s1", {"1a.0": "4"})
    with staff.post("/staff/settings/backup") as reply:
        zipfile.ZipFile(io.BytesIO(reply.data)).extractall(tmp_path / "restored")
    [folder] = (tmp_path / "restored").iterdir()
    assert Course(folder).link(hosted.person("s1")) == hosted.course.link(hosted.person("s1"))
    assert table(run("course", "grades", folder).stdout)[1][3] == "4"


def test_staff_are_told_when_an_exam_shares_its_concept_questions(hosted, staff):
    def warned():
        return [n for n in (1, 2, 3) if "same list" in staff.get(f"/staff/{n}").text]

    hosted.assign("questions: [returns.concepts]")
    hosted.assign("questions: [dp.concepts, returns.continuing]")
    hosted.assign("questions: [returns.concepts, returns.continuing]", "--exam")
    assert warned() == [1, 3]
    hosted.release(3)
    assert warned() == []


def test_a_large_class_is_listed_a_page_at_a_time(hosted, staff):
    hosted.assign(TWO_PARTS, "--exam")
    roster = "\n".join(["id", *(f"t{n}" for n in range(101))])
    post(staff, "/staff/people/roster", 200, roster=(io.BytesIO(roster.encode()), "class.csv"))
    first = staff.get("/staff/1/progress?q=t").text
    [(link, words)] = re.findall(r'<a href="(\?.*?)">(.*?)</a>', first)
    second = staff.get("/staff/1/progress" + link.replace("&amp;", "&")).text
    assert words == "101–103" and [x.count('scope="row"') for x in (first, second)] == [100, 3]
    assert ">t100<" in second
