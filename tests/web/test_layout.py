"""Every page can be read on a phone and on a desk, light and dark, and passes axe."""

from pathlib import Path
from random import Random

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import run
from playwright.sync_api import expect

from quizrl.bank import catalog
from quizrl.web.app import create_staff_app
from quizrl.web.examples import MDPS, WORKINGS

PHONE, DESK = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
COLOUR_RULES = ["color-contrast", "link-in-text-block"]  # of axe: no other depends on the theme
CUT_OFF = (Path(__file__).parent / "cut_off.js").read_text("utf-8")
EVERY_FAMILY = f"questions: [{', '.join(catalog.family_ids())}]"
# Between them: a diagram, tables, a grid of boxes, options, and formulas that must scroll.
SOME_FAMILIES = "questions: [bellman.matrix, bellman.general, bounds.vc, perceptron.pocket]"


@pytest.fixture(autouse=True)
def same_draws(page, monkeypatch):
    page.set_default_timeout(90_000)  # a paper of every family is slow on a busy machine
    random = Random(0)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: random.randbytes(size).hex())


def cut_off(page):
    faults = []
    for size in (DESK, PHONE):
        page.set_viewport_size(size)
        page.evaluate("document.fonts.ready")
        faults += [f"At {size['width']} px, {fault}" for fault in page.evaluate(CUT_OFF)]
    return faults


def violations(page):
    found = []
    for scheme, rules in (("light", {}), ("dark", {"runOnly": COLOUR_RULES})):
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"], **rules}
        for rule in Axe().run(page, options=options).response["violations"]:
            found += [f"{scheme}, {rule['id']}: {node['html'][:150]}" for node in rule["nodes"]]
    return found


def faults(page):
    return cut_off(page) + violations(page)


def issued(exam, blueprint, copies=1):
    return exam(blueprint, "--copies", copies, "--format", "html", "--seed", "layout")


def start_mock(trainer, page, blueprint):
    trainer.follow(blueprint)
    page.goto("/mock")
    page.locator("button:text-is('Start')").first.click()
    expect(page.locator("#clock")).to_contain_text("left", timeout=60_000)


def hand_in(page):
    page.click("button:text-is('Hand in')")
    expect(page.locator(".score")).to_be_visible(timeout=60_000)


def practise(page, family):
    page.request.post("/first", form={"family": family})
    page.goto("/")
    expect(page.locator("h1")).to_have_text(catalog.title(family))


def test_nothing_of_any_family_is_cut_off_on_paper(page, exam):
    folder = issued(exam, EVERY_FAMILY)
    for name in ("papers", "solutions"):
        page.goto((folder / name / "1.html").as_uri())
        assert page.locator("section").count() >= len(catalog.family_ids())
        assert cut_off(page) == []
    page.add_style_tag(content=".pieces { display: inline; white-space: nowrap }")
    assert len(cut_off(page)) > 50  # so the check does see formulas that do not break


def test_nothing_of_any_family_is_cut_off_in_the_trainer(trainer, page):
    start_mock(trainer, page, EVERY_FAMILY)
    assert page.locator("h2").count() >= len(catalog.family_ids())
    assert cut_off(page) == []
    hand_in(page)
    assert cut_off(page) == []


def test_a_new_problem_opens_at_its_statement_and_a_later_part_at_its_box(page):
    page.set_viewport_size(PHONE)
    practise(page, "bellman.system")
    box = page.locator("form.open :focus")
    expect(box).to_have_count(1)
    page.wait_for_timeout(200)  # for any scrolling that the focus starts
    assert page.evaluate("scrollY") == 0
    expect(box).not_to_be_in_viewport()
    with page.expect_navigation():
        page.click("button:text-is('Show solution')")
    expect(box).to_be_in_viewport()


def test_what_cannot_break_is_scrolled_by_keyboard(page):
    page.set_viewport_size(PHONE)
    page.goto("/solve/family?id=bounds.compare&example")
    wide = page.locator("span.scroll").evaluate_all(
        "all => all.findIndex(x => x.scrollWidth > x.clientWidth + 10)"
    )
    assert wide >= 0
    page.locator("span.scroll").nth(wide).press("ArrowRight")
    page.wait_for_function("() => document.activeElement.scrollLeft > 0")


@pytest.mark.parametrize(
    "path",
    [
        "/topics",
        "/mock",
        "/books",
        "/books/sutton-barto:3.8",
        "/progress",
        "/nowhere",
        "/solve",
        *(f"/solve?example={name}" for name in MDPS),
        "/solve/family?id=dp.value-iteration",
        "/solve/family?id=bounds.vc&example",
        "/solve/family?id=lfd:1.8",
    ],
)
def test_a_page_of_the_trainer(page, path):
    page.goto(path)
    assert faults(page) == []


def test_the_check_page(page):
    page.goto("/check")
    long = " + ".join(f"0.9^{k}*{k + 1}" for k in range(12))
    page.fill("[name=text]", f"{WORKINGS['Returns'][0]}x = {long} = 3")
    expect(page.locator(".note.wrong").first).to_be_visible(timeout=60_000)
    assert faults(page) == []


def test_practising(page):
    practise(page, "dp.evaluation")
    for box in page.locator("form.open [data-box]").all():
        box.fill(" + ".join(["0.25*(1000 + 0.9*17)"] * 4))
    for action in ("Check", "Hint", "Show solution"):
        with page.expect_navigation():
            page.click(f"button:text-is('{action}')")
        assert faults(page) == []


def test_a_mock_exam_and_its_marks(trainer, page):
    start_mock(trainer, page, SOME_FAMILIES)
    assert faults(page) == []
    hand_in(page)
    assert faults(page) == []


def test_an_exams_files_and_staff_pages(trainer, page, exam, write):
    folder = issued(exam, SOME_FAMILIES, copies=3)
    run("grade", folder, write("a.csv", "student,2a,3a,3b\n1,A,1,lots\n2,B,2,3\n3,C,,4"))
    files = [folder / "papers" / "1.html", folder / "solutions" / "1.html"]
    files += [folder / "results" / "report.html", folder / "results" / "feedback" / "1.html"]
    trainer.server.app = app = create_staff_app(folder)
    run("review", folder, 1, "3a", "--points", 1, "--comment", "A" * 90)
    page.goto(f"/?token={app.config['TOKEN']}")
    page.request.post("/review/item", form={"part": "3b", "text": "No number " * 9, "price": "-1"})
    pages = ["/", "/review", "/review/part/3b", "/students", "/students/paper?id=1", "/history"]
    for url in [*(file.as_uri() for file in files), *pages]:
        page.goto(url)
        assert faults(page) == [], url
