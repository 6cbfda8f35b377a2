"""Mock exams, in Chromium."""

from datetime import timedelta

import pypdfium2
import pytest
from conftest import SAME, come_back_to
from playwright.sync_api import expect

A, B, C = (f"[name='1{part}.0']" for part in "abc")
OPTIONS = """
  - {prompt: Which are even?, key: [two, four], wrong: [three], points: 1}
  - {prompt: A return is a sum., key: true, points: 1}
"""


@pytest.fixture(autouse=True)
def started(trainer, page, context):
    trainer.follow(f"time: 20{SAME}{OPTIONS}")
    context.clock.install()
    page.goto("/mock")
    page.locator("button:text-is('Start')").first.dblclick()
    expect(page.locator("#clock")).to_contain_text("left")


def save(page, box, text):
    page.fill(box, text)
    expect(page.locator("#saved")).to_have_text("Saved")


def assert_hands_in(page, score):
    page.click("button:text-is('Hand in')")
    expect(page.locator(".score")).to_have_text(f"{score} of 8")


def end_time(trainer, context):
    trainer.ahead = timedelta(minutes=21)
    context.clock.fast_forward("21:00")


def test_a_double_click_starts_one_paper_and_back_can_start_another(trainer, page):
    assert len(trainer.rows("mocks")) == 1
    page.go_back()
    page.locator("button:text-is('Start')").first.click()
    page.wait_for_url("/mock/2")


@pytest.mark.parametrize("is_same_browser", [True, False])
def test_two_windows_merge(browser, context, trainer, page, is_same_browser):
    with browser.new_context(base_url=trainer.address) as elsewhere:
        other = (context if is_same_browser else elsewhere).new_page()
        other.goto("/mock/1")
        save(page, A, "26")
        save(page, C, "1")
        save(other, B, "26")
        expect(other.locator(C)).to_have_value("1")
        save(other, C, "14")
        assert_hands_in(page, 6)
        come_back_to(other)
        expect(other.locator(".score")).to_have_text("6 of 8")


def test_a_box_that_is_emptied_stays_empty(page, context):
    save(page, A, "26")
    other = context.new_page()
    other.goto("/mock/1")
    save(page, B, "26")
    save(page, A, "")
    assert_hands_in(other, 2)


def test_saved_is_not_said_of_newer_text(page):
    held = []
    page.route("/drafts/*", lambda route: held.append(route))
    with page.expect_request(lambda request: "text=13" in (request.post_data or "")):
        page.fill(A, "13")
    page.fill(A, "26")
    with page.expect_request(lambda request: "text=26" in (request.post_data or "")):
        for route in held[:]:
            route.continue_()
    expect(page.locator("#saved")).to_have_text("Saving")
    assert page.evaluate("Object.values(localStorage)") == ["26"]
    page.unroute("/drafts/*")
    expect(page.locator("#saved")).to_have_text("Saved")


def test_a_save_that_overtakes_a_reload_is_not_lost(page):
    before_the_save = page.request.get(page.url)
    save(page, A, "26")
    page.route(page.url, lambda route: route.fulfill(response=before_the_save), times=1)
    page.reload()
    assert_hands_in(page, 2)


def test_what_is_typed_before_the_script_has_loaded_is_saved(trainer, page):
    held = []
    page.route("/static/web/answers.js", lambda route: held.append(route))
    page.reload(wait_until="commit")
    page.fill(A, "26")
    page.unroute("/static/web/answers.js")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert [row["text"] for row in trainer.rows("drafts")] == ["26"]


def test_the_clock_hands_the_paper_in(trainer, page, context):
    page.fill(A, "26")
    end_time(trainer, context)
    expect(page.locator(".score")).to_have_text("2 of 8")


def set_clock(page, minutes):
    """As the computer's user would, which moves no timer."""
    page.evaluate(f"() => {{ const old = Date.now; Date.now = () => old() + {minutes} * 6e4; }}")


def test_a_clock_that_is_set_forward_ends_nothing(trainer, page, context):
    with page.expect_response("/drafts/*"):
        set_clock(page, 60)
    with trainer.down():
        page.fill(A, "26")
        expect(page.locator("#saved")).to_contain_text("Kept in this browser")
        set_clock(page, 60)
        expect(page.locator(B)).to_be_disabled()
    save(page, B, "26")
    expect(page.locator("#clock")).to_contain_text("19:")
    assert_hands_in(page, 4)


def test_a_clock_that_is_set_back_adds_no_time(trainer, page, context):
    save(page, A, "26")
    set_clock(page, -60)
    with trainer.down():
        end_time(trainer, context)
        expect(page.locator(B)).to_be_disabled()
    expect(page.locator(".score")).to_have_text("2 of 8")


def test_time_runs_while_the_computer_sleeps(trainer, page):
    save(page, A, "26")
    trainer.ahead = timedelta(minutes=21)
    set_clock(page, 21)
    expect(page.locator(".score")).to_have_text("2 of 8")


@pytest.mark.parametrize("is_left_open", [True, False])
def test_answers_count_though_time_ends_while_the_server_is_down(
    trainer, page, context, is_left_open
):
    save(page, A, "26")
    with trainer.down():
        page.fill(B, "26")
        expect(page.locator("#saved")).to_contain_text("Kept in this browser")
        end_time(trainer, context)
        expect(page.locator("#clock")).to_have_text("Time is up")
        expect(page.locator(C)).to_be_disabled()
        if not is_left_open:
            page.close()
    if not is_left_open:
        page = context.new_page()
        page.goto("/mock")
        page.click("text=See the marks")
    expect(page.locator(".score")).to_have_text("4 of 8")
    assert [row["score"] for row in trainer.rows("attempts")] == [pytest.approx(4 / 6)]


def test_handing_in_waits_for_the_server(trainer, page):
    with trainer.down():
        page.fill(A, "26")
        page.click("button:text-is('Hand in')")
        expect(page.locator("#saved")).to_contain_text("nothing was done")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert_hands_in(page, 2)


def test_options_are_picked_by_touch_and_keyboard_and_can_be_taken_back(page):
    true = page.locator("[name='3a.0'][value=true]")
    page.tap("label:has-text('two')")
    page.locator("label:has-text('four') input").press("Space")
    for pick, take_back in ((true.tap, true.click), (true.dblclick, lambda: true.press("Delete"))):
        pick()
        expect(true).to_be_checked()
        take_back()
        expect(true).not_to_be_checked()
    true.press("Space")
    page.reload()
    expect(page.locator(":checked")).to_have_count(3)
    assert_hands_in(page, 2)


def test_a_number_that_looks_like_a_spreadsheets_date_is_a_number(page):
    page.fill(A, "46000")
    assert_hands_in(page, 0)
    expect(page.locator(".mark.wrong").first).to_contain_text("46000")
    assert not page.locator(".pending").count()


def test_it_says_nothing_of_lists_or_braces(page):
    assert "1/(2N)" in (text := page.inner_text("main"))
    with pypdfium2.PdfDocument(page.request.get("/mock/1/paper.pdf").body()) as document:
        printed = " ".join(document[0].get_textpage().get_text_range().split())
    assert "3 significant digits" in printed
    assert "list them" not in text + printed and "braces" not in text + printed


def test_a_paper_can_be_handed_in_with_no_script(browser, trainer):
    with browser.new_context(base_url=trainer.address, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/mock/1")
        page.fill(A, "26")
        assert_hands_in(page, 2)
