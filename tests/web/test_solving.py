"""The Solve pages, as a student uses them."""

import html
import re
from io import BytesIO

import numpy as np
import pytest
from conftest import ROOT
from playwright.sync_api import expect

from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.bank.variant import Variant
from quizrl.cli.trainer import local_account
from quizrl.errors import InputError
from quizrl.web.app import create_app
from quizrl.web.calculators import calculator, is_calculator

FAMILIES = [name for name in catalog.family_ids() if is_calculator(catalog.load(name))]
LOOP = "gamma: 0.9\ntransitions:\n  A: {stay: [[1, A, 7]]}"  # v(A) = 7/(1 - gamma)


@pytest.fixture
def client():
    return create_app(local_account).test_client()


def words(reply):
    """What the page says beside the form, with no tags."""
    solution = reply.text.partition('<div id="solution">')[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", "", solution)).split())


def solved(client, family, **typed):
    return client.get("/solve/family", query_string={"id": family, **typed})


def solved_mdp(client, **form):
    return client.post("/solve", data=form, follow_redirects=True)


def test_an_mdp_is_taken_as_another_program_keeps_it(client):
    np.savez(arrays := BytesIO(), P=[[[1.0]]], R=[7])
    arrays.seek(0)
    for form in (
        {"file": (arrays, "m.npz")},
        {"mdp": "state\taction\tnext\tp\tr\nA\tstay\tA\t1\t7"},
        {"mdp": "{0: {0: [(1.0, 0, 7, False)]}}"},
        {"mdp": "s,a,s',p,r\nA,stay,A,p,7\nA,stay,A,1-p,c", "letters": "p=0.3, c=7"},
    ):
        assert "70" in words(solved_mdp(client, gamma="0.9", **form)).split()


def test_only_families_with_nothing_to_work_out_are_left_off():
    computed = {name for name in catalog.family_ids() if catalog.load(name).is_computed}
    assert computed - set(FAMILIES) == {"bellman.derive", "bellman.general"}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_form_opens_empty_and_solves_with_the_example_or_its_main_boxes(client, family):
    empty = solved(client, family)
    assert not words(empty)
    assert set(re.findall(r'<input name="\w+" value="(.*?)"', empty.text)) <= {""}
    assert set(re.findall(r"<textarea.*?>(.*?)</textarea>", empty.text, re.DOTALL)) <= {""}
    fields = calculator(catalog.load(family)).fields
    assert not {"layout", "then", "last"} & set(fields)
    assert ("story" in fields) == (family == "bellman.model")  # where it is the MDP itself
    main = {name: field.example for name, field in fields.items() if field.is_main}
    for reply in (solved(client, family, example=""), solved(client, family, **main)):
        assert 'role="alert"' not in reply.text and "Answer:" in words(reply)


def numeric_keys(parts):
    return {part.key for part in parts if part.kind in ("number", "vector")}


@pytest.mark.parametrize("family", FAMILIES)
def test_no_number_is_lost_with_the_hidden_givens(family):
    """On draws that played no part in choosing what to hide."""
    chosen = catalog.load(family)
    form = calculator(chosen)
    for seed in ("a", "b", "c"):
        givens = draw(chosen, seed).family.stored()
        result = form._result({name: givens[name] for name in form.fields})
        found = numeric_keys([*result.variant.parts, *(part for part, _ in result.more)])
        plain = {x.name: x.options[0] for x in chosen.givens().values() if x.is_wording}
        assert numeric_keys(Variant.of(chosen, givens | plain, None).parts) <= found


def test_a_question_that_does_not_suit_the_givens_is_left_out():
    form, givens = calculator(catalog.load("model-free.td")), {"gamma": "1", "alpha": "0.5"}
    for episode, count in (("A, 1, B, 2", 2), ("A, 1, B, 2, A", 1)):
        assert len(form.solve(givens | {"episode": episode}).more) == count
    with pytest.raises(InputError, match="episode must be given"):
        form.solve(givens)


@pytest.mark.parametrize("family", ["policies.optimal", "bellman.symbolic"])
def test_a_pasted_mdp_keeps_its_own_gamma(client, family):
    typed = {"mdp": f"{LOOP}\n  B: {{go: [[1, A, 0]]}}", "policy": "uniform"}
    assert re.search(r"= ?(70|63)\b", words(solved(client, family, **typed, gamma="")))
    overridden = words(solved(client, family, **typed, gamma="1/2"))
    assert "Empty it to use the MDP's own 0.9" in overridden and "70" not in overridden


@pytest.mark.parametrize(
    "grid",
    [
        ". . +8\ngamma: 0.5",
        "gamma: 0.5\n\n  . . +8\n  # # #\n",
        "```\n| . | . | +8 |\n```\ndiscount: 1/2",
    ],
)
def test_a_bare_grid_is_solved(client, grid):
    assert "r0c0 2 2 right" in words(solved_mdp(client, mdp=grid)).replace("↦", "")


def test_a_grids_letters_are_accounted_for(client):
    grid = ". . G\n. X +1"
    said = "G and X were taken for names of open cells, with no reward."
    assert said in words(solved_mdp(client, mdp=grid, gamma="0.9"))
    assert said in words(solved(client, "dp.value-iteration", mdp=grid, gamma="0.9"))
    assert "taken for" not in words(
        solved_mdp(client, mdp=grid.replace("G", "T").replace("X", "#"))
    )
    assert "Write . for an open cell, # for a wall" in words(solved_mdp(client, mdp="X . X"))
    assert "Paste an MDP or a grid" in words(solved_mdp(client, mdp=" "))


def test_a_grid_of_a_textbooks_size_is_worked_with_no_diagram(client):
    grid = "\n".join([". " * 10] * 9 + [". " * 9 + "T", "noise: 0.2", "step: -1", "gamma: 1"])
    reply = solved(client, "dp.value-iteration", mdp=grid, sweeps="1")
    assert "V1(r9c8)=−1" in words(reply) and 'class="diagram"' not in reply.text


def test_a_family_survives_a_double_click_a_reload_and_back(page):
    answer, rewards = page.locator(".answer").first, page.locator("[name=rewards]")
    page.goto("/solve/family?id=returns.episodic")
    page.click("text=Fill in the example")
    expect(answer).to_be_visible()
    expect(rewards).not_to_have_value("")
    page.click("text=Clear")
    page.fill("[name=gamma]", "0.5")
    for typed in ("1, 17", "1, 29"):
        rewards.fill(typed)
        page.dblclick("button:text-is('Solve')")
        expect(answer).to_contain_text(typed[-2:])
        expect(page.locator("#solution h2").first).to_be_in_viewport()
    page.reload()
    expect(answer).to_contain_text("29")
    page.go_back()
    expect(answer).to_contain_text("17")
    expect(rewards).to_have_value("1, 17")


def test_a_discount_left_in_its_box_gives_way_to_a_new_mdp(page):
    page.goto("/solve")
    expect(page.locator("[name=mdp]")).to_have_value("")
    page.click("text=Racing car")
    page.fill("[name=gamma]", "0.5")
    page.click("button:text-is('Solve')")
    expect(page.locator(".note")).to_contain_text("The discount's box is used")
    page.fill("[name=mdp]", LOOP.replace("0.9", "0.8"))
    page.dblclick("button:text-is('Solve')")
    value = page.get_by_role("cell", name="35", exact=True).first
    expect(value).to_be_visible()
    page.reload()
    expect(value).to_be_visible()
    page.click("nav >> text=Books")
    page.go_back()
    expect(value).to_be_visible()


def test_long_formulas_in_gamma_open_in_full(page):
    page.goto("/solve")
    page.fill("[name=mdp]", ". . . +1\n. # . -1\n. . . .\nnoise: 0.2")
    page.fill("[name=policy]", "uniform")
    page.click("button:text-is('Solve')")
    expect(page.locator("#solution")).to_contain_text("left out")
    page.click("text=Show everything in full")
    expect(page.locator("#solution td code").first).to_contain_text("gamma")
    expect(page.locator("#solution")).not_to_contain_text("left out")


def test_the_cliff_is_seen_whole_beside_the_form(page):
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto("/solve")
    page.fill("[name=mdp]", (ROOT / "examples/cliff.yaml").read_text("utf-8"))
    page.click("button:text-is('Solve')")
    assert page.locator(".diagram .scroll").first.evaluate("x => x.scrollWidth <= x.clientWidth")


def test_a_larger_mdp_s_diagram_follows_its_values(page):
    rows = (f"  s{n}: {{go: [[1/2, s{(n + 1) % 7}, 1], [1/2, s{n}, 0]]}}" for n in range(7))
    page.goto("/solve")
    page.fill("[name=mdp]", "\n".join(["gamma: 0.9", "transitions:", *rows]))
    page.click("button:text-is('Solve')")
    expect(page.locator("#solution .diagram svg")).to_be_visible()
    expect(page.locator("#solution .plot")).to_be_visible()
    first = page.request.get("/solve").text()
    assert "<svg" not in first.partition("<main")[2] and "Show the diagram" in first
    assert page.locator("#solution h2").first.inner_text() != "The MDP"
