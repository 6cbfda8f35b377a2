"""Solving a pasted MDP, or a family on the user's own givens."""

import json
import re

from flask import Blueprint, request

from quizrl.analysis.answering import Request
from quizrl.analysis.iterating import MAX_SWEEPS
from quizrl.analysis.problem import read_problem
from quizrl.bank import catalog
from quizrl.bank.drawing import draw
from quizrl.bank.family import UnfitGivens
from quizrl.bank.record import Record
from quizrl.bank.variant import Variant
from quizrl.errors import InputError
from quizrl.files import parse_yaml
from quizrl.notation.inputs import read, read_whole
from quizrl.practice import store
from quizrl.practice.focus import Focus
from quizrl.render.document import tagged_blocks
from quizrl.theory.dp.sweeps import SWEEPS
from quizrl.web.examples import MDPS
from quizrl.web.pages import page

routes = Blueprint("solving", __name__, url_prefix="/solve")


@routes.route("", methods=["GET", "POST"])
def mdp() -> str:
    with store.opened() as progress:
        if request.method == "POST":
            progress.put("mdp", request.form.to_dict())
        form = progress.get("mdp") or {"mdp": next(iter(MDPS.values()))}
    form = {"mdp": MDPS[name]} if (name := request.args.get("example")) in MDPS else form
    try:
        blocks = tagged_blocks(list(_request(form).document()))
        return page("solve", form=form, examples=MDPS, blocks=blocks)
    except InputError as error:
        return page("solve", form=form, examples=MDPS, blocks=[], error=str(error))


def _request(form: dict[str, str]) -> Request:
    gamma, policy, show = (
        form.get(name, "").strip() or None for name in ("gamma", "policy", "show")
    )
    problem = read_problem(parse_yaml(form.get("mdp", ""), "The MDP"), gamma, policy)
    is_swept = show in SWEEPS
    sweeps = read("sweeps", read_whole, form.get("sweeps"), 1, MAX_SWEEPS) if is_swept else 0
    return Request(
        problem,
        matrix=show == "matrix",
        rounds=show == "rounds",
        sweeps=sweeps,
        in_place=show == "in-place",
    )


@routes.route("/family", methods=["GET", "POST"])
def family() -> str:
    with store.opened(writing=False) as progress:
        bank = Focus.of(progress).bank_path
    chosen = catalog.load(request.args.get("id", "returns.episodic"), bank)
    values: dict[str, object] = {"family": chosen, "topics": catalog.by_topic(bank), "record": None}
    if request.method == "GET":
        typed = {name: _typed(x) for name, x in draw(chosen, "0").family.stored().items()}
    else:
        typed = {name: request.form.get(name, "").strip() for name in chosen.givens()}
    try:
        data = {name: text for name, text in typed.items() if text}
        variant = Variant.of(chosen, data, None)
        values |= {"record": Record.of(variant), "note": variant.note}
    except UnfitGivens as error:
        values["error"] = error.trouble  # the form lists the givens
    except InputError as error:
        values["error"] = str(error)
    return page("family", typed=typed, **values)


def _typed(data: object) -> str:
    """A stored given as someone would type it. A table is YAML."""
    if isinstance(data, str):
        return data
    if isinstance(data, list) and all(isinstance(x, str) for x in data):
        return ("; " if "," in "".join(data) else ", ").join(data)
    if isinstance(data, dict) and isinstance(rows := data.get("transitions"), dict):
        lines = [f"{name}: {_in_one_line(x)}" for name, x in data.items() if name != "transitions"]
        states = (f"  {_in_one_line(s)}: {_in_one_line(x)}" for s, x in rows.items())
        return "\n".join([*lines, "transitions:", *states])
    return _in_one_line(data)


def _in_one_line(data: object) -> str:
    return re.sub(r'"([\w./+-]+)"', r"\1", json.dumps(data, ensure_ascii=False))
