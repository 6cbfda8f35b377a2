"""The Solve pages: a pasted MDP, or a family or a book's exercise on the user's own givens."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from quizrl import books
from quizrl.bank import catalog
from quizrl.bank.family import UnfitGivens
from quizrl.bank.record import Record
from quizrl.errors import InputError
from quizrl.mdp.diagram import MOST_DRAWN
from quizrl.mdp.formats.documents import of_text
from quizrl.mdp.model import MDP
from quizrl.mdp.problem import pose
from quizrl.mdp.report.iterations import MAX_SWEEPS
from quizrl.mdp.report.request import report_of
from quizrl.mdp.report.values import FULL, ReportView
from quizrl.notation.inputs import read, read_mapping, read_whole
from quizrl.practice.focus import Focus
from quizrl.render.document import tagged_blocks
from quizrl.theory.dp.sweeps import SWEEPS
from quizrl.web.books import shelves
from quizrl.web.calculators import Result, calculator, is_calculator
from quizrl.web.examples import MDPS
from quizrl.web.pages import account, page
from quizrl.web.pasted_mdps import MAX_UPLOAD, as_file, as_pasted, assumptions

routes = Blueprint("solving", __name__, url_prefix="/solve")

_USUAL_SWEEPS = "3"
_QUICKLY_DRAWN = 12  # outcomes


@routes.post("")
def keep_mdp() -> ResponseReturnValue:
    """A file that is chosen takes the place of the box's text."""
    request.max_content_length = request.max_form_memory_size = 2 * MAX_UPLOAD
    form = request.form.to_dict()
    if file := request.files.get("file"):
        try:
            form["mdp"] = as_pasted(file.read(), file.filename or "The file")
        except InputError as error:
            return _page(form, {"error": str(error)})
    with account().opened() as progress:
        progress.put("mdp", form)
    return redirect("/solve#solution", 303)


@routes.get("")
def mdp() -> str:
    """The example that is asked for, or else what was solved last."""
    if (name := request.args.get("example")) in MDPS:
        form = {"mdp": MDPS[name]}
    else:
        with account().opened(writing=False) as progress:
            form = progress.get("mdp") or {}
    try:
        solution = _solved_mdp(form) if form else {}
    except InputError as error:
        solution = {"error": str(error)}
    return _page(form, solution)


def _page(form: dict[str, str], solution: dict[str, Any]) -> str:
    unsolved = {"blocks": [], "notes": [], "lacks_pictures": False}
    return page("solve", form=form, examples=MDPS, **unsolved | solution)


def _solved_mdp(form: dict[str, str]) -> dict[str, Any]:
    text, gamma, policy, show = (
        form.get(name, "").strip() or None for name in ("mdp", "gamma", "policy", "show")
    )
    if not text:
        raise InputError("paste an MDP or a grid, or pick an example.")
    values = read("letters", read_mapping, form.get("letters", ""))
    problem = pose(of_text(as_file(form["mdp"]), "The MDP"), gamma, policy, values)
    count = form.get("sweeps") or _USUAL_SWEEPS
    asked = report_of(
        problem,
        ReportView(full="full" in form),
        matrix=show == "matrix",
        rounds=show == "rounds",
        sweeps=read("sweeps", read_whole, count, 1, MAX_SWEEPS) if show in SWEEPS else 0,
        in_place=show == "in-place",
    )
    model = problem.mdp if isinstance(problem.mdp, MDP) else problem.mdp.outline
    is_slow = _QUICKLY_DRAWN < _outcomes(model) <= MOST_DRAWN and not model.layout
    lacks_pictures = is_slow and "pictures" not in request.args
    document = list(asked.blocks() if is_slow else asked.document())
    if is_slow and not lacks_pictures:  # they go last, so that they move nothing when they come
        document += [block for block in asked.document() if block not in document]
    blocks = [
        ("Cut", str(item).removesuffix(FULL)) if str(item).endswith(FULL) else (kind, item)
        for kind, item in tagged_blocks(document)
    ]
    notes = list(assumptions(model, problem.gamma))
    return {"blocks": blocks, "notes": notes, "lacks_pictures": lacks_pictures}


def _outcomes(model: MDP) -> int:
    return sum(len(x) for row in model.transitions.values() for x in row.values())


@routes.route("/family", methods=["GET", "POST"])
def family() -> str:
    """The form is sent in the address, so that reload, Back and a bookmark show the same answer."""
    with account().opened(writing=False) as progress:
        bank = Focus.of(progress).bank_path
    name = request.args.get("id", "returns.episodic")
    is_exercise = books.is_exercise(name)
    problem = books.find(name) if is_exercise else catalog.one(name, bank)
    if not isinstance(problem, books.BookExercise) and not is_calculator(problem):
        raise InputError(f"'{problem.title}' has no numbers to work out. Practise it instead.")
    fields = calculator(problem).fields
    typed = {name: request.values[name] for name in fields if name in request.values}
    if "example" in request.args:
        typed = {name: field.example for name, field in fields.items()}
    solution: dict[str, Any] = {"record": None}
    try:
        if typed or is_exercise:
            solution = _shown(calculator(problem).solve(typed))
    except InputError as error:
        # The form is itself the list of givens.
        solution["error"] = error.trouble if isinstance(error, UnfitGivens) else str(error)
    topics = {x: list(filter(is_calculator, every)) for x, every in catalog.by_topic(bank).items()}
    form = {"problem": problem, "is_exercise": is_exercise, "fields": fields, "typed": typed}
    titles = catalog.topic_titles(bank)
    return page("family", topics=topics, titles=titles, shelves=shelves(), **form, **solution)


def _shown(result: Result) -> dict[str, Any]:
    """A large MDP has no diagram, which would take minutes, and its table is folded away."""
    variant, record, folded = result.variant, Record.of(result.variant), ""
    notes = [variant.note] if variant.note else []
    if isinstance(model := variant.family.values.get("mdp"), MDP):
        notes += assumptions(model, variant.family.values.get("gamma"))
        if record.figure and _outcomes(model) > MOST_DRAWN:
            folded, record = record.figure.table, replace(record, figure=None)
    return {"record": record, "folded": folded, "more": result.more, "notes": notes}
