"""Moodle XML: a category for each question, which holds its variants as cloze questions."""

from base64 import b64encode
from functools import lru_cache
from math import lcm
from xml.etree.ElementTree import Element, SubElement, tostring

from quizrl.exams.progress import Progress
from quizrl.exams.store import Store
from quizrl.export.gaps import Gap, Numeric, decimal
from quizrl.export.items import Item, escaped, questions
from quizrl.notation.tree import Rational

_FILES = "@@PLUGINFILE@@"
_SLIP_TOLERANCE = Rational(1, 200)  # of its value, so that three digits of it are recognized


def moodle(database: Store, progress: Progress) -> bytes:
    quiz, settings = Element("quiz"), database.edition.settings
    for items in questions(database, progress):
        names = (settings.title, f"{items[0].number:02} {items[0].record.title}")
        path = "/".join(["$course$", "top", *(name.replace("/", "∕") for name in names)])
        _text(SubElement(quiz, "question", type="category"), "category", path)
        quiz.extend(_question(item, settings.instructions) for item in items)
    return bytes(tostring(quiz, encoding="utf-8", xml_declaration=True))


def _text(parent: Element, name: str, text: str, **attributes: str) -> Element:
    SubElement(holder := SubElement(parent, name, attributes), "text").text = text
    return holder


def _question(item: Item, instructions: str) -> Element:
    """Each has the exam's instructions, since the file makes no quiz that could hold them."""
    question = Element("question", type="cloze" if item.gaps else "essay")
    _text(question, "name", f"{item.number}. {item.record.title} {item.tag}")
    each = [share / len(row) for share, row in zip(item.shares, item.gaps, strict=False)]
    scale = lcm(*(int(share.q) for share in each))  # a gap's weight is a whole number

    def blank(part: int, box: int) -> str:
        return f"{{{each[part] * scale}:{_gap(item.gaps[part][box])}}}"

    body = _text(question, "questiontext", item.text(_FILES, blank, instructions), format="html")
    if item.image:
        file = SubElement(body, "file", name=item.image, path="/", encoding="base64")
        file.text = b64encode(item.svg()).decode()
    _text(question, "generalfeedback", item.solution(), format="html")
    SubElement(question, "defaultgrade").text = decimal(item.points)
    SubElement(question, "penalty").text = "0"
    if not item.gaps:
        SubElement(question, "responseformat").text = "plain"
        _text(question, "graderinfo", item.solution(), format="html")
    return question


def _gap(gap: Gap) -> str:
    if isinstance(gap, Numeric):
        key = f"={decimal(gap.value)}:{decimal(gap.tolerance)}"
        share = _SLIP_TOLERANCE if gap.tolerance else 0
        wrong = (
            f"%0%{decimal(x)}:{decimal(abs(x) * share)}{_feedback(slip)}" for x, slip in gap.slips
        )
        return f"NUMERICAL:{'~'.join([key, *wrong])}"
    options = (
        f"{'=' if x.is_right else '%0%'}{_inside(x.shown)}{_feedback(x.slip)}" for x in gap.options
    )
    return f"MULTICHOICE:{'~'.join(options)}"


@lru_cache(maxsize=1024)
def _feedback(slip: str) -> str:
    return slip and f"#{_inside(f'Probably you {slip}.')}"


def _inside(text: str) -> str:
    """Within a gap, } and # can be escaped. A tilde, or a final backslash, cannot."""
    text = escaped(text).replace("~", "∼").replace("\\", "∖")
    return text.replace("}", "\\}").replace("#", "\\#")
