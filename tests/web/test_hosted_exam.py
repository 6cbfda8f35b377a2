"""A student sits a hosted exam in Chromium."""

import re

import pytest
from conftest import SAME
from hosted import Hosted
from playwright.sync_api import expect
from web.test_layout import faults

from quizrl.course import assignments
from quizrl.course.records import Extension


@pytest.fixture
def hosted(tmp_path, trainer):
    hosted = Hosted(tmp_path)
    hosted.assign(f"time: 30{SAME}", "--exam")
    trainer.server.app = hosted.app
    return hosted


def begin(hosted, page):
    page.goto(hosted.course.link(hosted.person("s1")))
    page.click("text=Exam 1")
    page.click("button:text-is('Begin')")
    expect(page.locator("#clock")).to_contain_text("left")


def test_from_the_link_to_released_marks(hosted, page):
    for path in ("/", hosted.course.link(hosted.person("s1")), "/account", "/exams/1"):
        page.goto(path)
        assert faults(page) == []
    begin(hosted, page)
    page.fill("[name='1a.0']", "13/(1-1/2)")
    expect(page.locator("output").first).to_contain_text("reads as")
    page.click("button:text-is('Hand in')")
    expect(page.locator(".note")).to_contain_text("You handed it in")
    assert faults(page) == [] and hosted.grades(1)["s1"].points == 2
    hosted.release(1)
    page.reload()
    expect(page.locator(".score")).to_have_text("2 of 6")
    assert faults(page) == []


def test_what_is_typed_while_the_server_is_down_arrives(hosted, trainer, page):
    begin(hosted, page)
    with trainer.down():
        page.fill("[name='1a.0']", "26")
        expect(page.locator("#saved")).to_contain_text("Kept in this browser")
    expect(page.locator("#saved")).to_have_text("Saved")
    hosted.wait(hours=1)
    assert hosted.grades(1)["s1"].points == 2


def test_answers_that_came_too_late_count_if_staff_reopen(hosted, trainer, page):
    begin(hosted, page)
    with trainer.down():
        page.fill("[name='1a.0']", "26")
        expect(page.locator("#saved")).to_contain_text("Kept in this browser")
        hosted.wait(hours=1)
        assert hosted.grades(1)["s1"].points == 0
    expect(page.locator("main")).to_contain_text("Your time ended")
    hosted.change(assignments.reopen, 1, hosted.person("s1"), 5)
    page.reload()
    page.click("button:text-is('Hand in')")
    expect(page.locator(".note")).to_contain_text("You handed it in")
    assert hosted.grades(1)["s1"].points == 2


def test_the_server_says_when_time_is_up(hosted, page):
    page.clock.install()
    begin(hosted, page)
    page.fill("[name='1a.0']", "26")
    expect(page.locator("#saved")).to_have_text("Saved")
    hosted.change(assignments.extend, 1, hosted.person("s1"), Extension(minutes=10))
    for expected in (r"9:\d\d left", "Your time ended"):
        hosted.wait(minutes=30, seconds=1)
        page.clock.fast_forward("30:01")
        expect(page.locator("main")).to_contain_text(re.compile(expected))
    assert hosted.grades(1)["s1"].points == 2
