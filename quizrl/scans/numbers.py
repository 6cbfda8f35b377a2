"""A handwritten number, with every plausible reading of it. No key is looked at."""

import re
from collections import defaultdict
from itertools import pairwise, product
from string import digits

import numpy as np

from quizrl.exams.submissions import ANYTHING, Reading
from quizrl.scans.digits import OTHER
from quizrl.scans.images import Pixels
from quizrl.scans.recognizer import Recognizer, View, likeliest
from quizrl.scans.strokes import StackedFraction, Strokes

# What the recognizer, which knows every script, takes each symbol for.
_ALPHABET = {
    "0": "oO〇○◯ОоΟοD",
    "1": "lI|丨ⅠіІイ人ΛへA八",
    "2": "zZ乙己L",
    "3": "Зз了",
    "4": "чЧuUh",
    "5": "sS",
    "6": "bб",
    "7": "フT",
    "8": "",
    "9": "gq",
    "-": "−–—一ー_~‐―",
    "+": "",
    ".": "·•・。",
    ",": "、",
    "/": "∕⁄",
}
_SYMBOLS = list(_ALPHABET)
_UNSIGNED = r"(?:(?:0|[1-9][0-9]*)(?:[.,][0-9]+)?|\.[0-9]+)"
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+")
_NUMBER = re.compile(rf"[-+]?{_UNSIGNED}(/-?{_UNSIGNED})?|{_GROUPED.pattern}")

# Each with a line's `pen` and `widest`, or with none for the writing as it is.
_VIEWS = ((View(32), None), (View(40, 1, "25"), (0.06, 9)), (View(28, 1, "38"), (0.085, 0.55)))
_LEAST_FIT = 0.1  # of the recognizer's belief, which numbers must have
_FIRM = 0.3  # likewise, which the likeliest must have for its list of rivals to be trusted
_FAINTEST = 5e-5  # the odds of a rival that is kept
_MOST_RIVALS = 12
# Each is the digit that is seen, and one that may be meant.
_LOOK_ALIKES = (("5", "9"), ("3", "9"), ("4", "9"), ("7", "1"), ("1", "7"), ("4", "1"))
_FALLIBLE = 0.04  # the chance that the recognizer has missed what the second opinion sees
_SLASH = 0.15  # with no recognizer, the weight of taking a straight stroke for a slash
_UNMATCHED = 0.7  # the second opinion's support for a text with another count of signs


def read_number(writing: Pixels, model: Recognizer | None) -> Reading:
    strokes = Strokes(writing)
    fraction = strokes.fraction()
    stacked = _fractions(fraction, model) if fraction else {}
    texts = stacked if fraction and not fraction.touching else _texts(strokes, model) | stacked
    if sum(texts.values()) < _LEAST_FIT:
        return Reading(doubt="it does not read as a plain number")
    (text, best), *others = _likeliest(texts)
    lines = [(text, strokes)]
    if fraction and text in stacked:
        top, bottom = text.removeprefix("-" * fraction.is_negative).split("/")
        lines = [(top, fraction.top), (bottom, fraction.bottom)]
    rivals = dict.fromkeys(_never_ruled_out(text), _FAINTEST)
    rivals |= {x: float(f"{p / best:.2g}") for x, p in others if p >= _FAINTEST * best}
    if not model or best < _FIRM or any(_is_unclear(*line) for line in lines):
        rivals[ANYTHING] = _FAINTEST
    likeliest_first = sorted(rivals.items(), key=lambda item: -item[1])
    return Reading(text, tuple(likeliest_first), max(_doubt(*line) for line in lines))


def _doubt(text: str, strokes: Strokes) -> str:
    signs = _signs(text)
    is_struck = any(signs[n : n + 1] not in ("4", "7") for n in strokes.may_be_struck)
    if is_struck or strokes.is_crossed_out or strokes.is_struck_alone:
        return "something in it may be crossed out"
    if strokes.is_in_rows:
        return "it is not written on one line"
    is_more = len(signs) < len(strokes.signs) or strokes.is_nested
    return "it has more in it than a number" if is_more else ""


def _is_unclear(text: str, strokes: Strokes) -> bool:
    """Whether the ink's shape or the second opinion is against this text."""
    is_other = any(shares[OTHER] > 0.3 for shares in strokes.digits)
    is_opposed = _agreement(text, strokes) * _support(text, strokes) < 0.2
    gaps = (b[0].left - a[0].right for a, b in pairwise(strokes.signs))
    is_parted = any(gap > (1.3 + len(strokes.points)) * strokes.size for gap in gaps)
    return is_other or is_opposed or is_parted or bool(strokes.may_be_struck)


def _never_ruled_out(text: str) -> list[str]:
    """What ink alone cannot exclude: the other sign, a look-alike, a lost point, a mixed number."""
    found = [text.removeprefix("-") if text.startswith("-") else f"-{text}"]
    for seen, meant in _LOOK_ALIKES:
        places = [x.start() for x in re.finditer(seen, text)][:3]
        found += [text.replace(seen, meant), *(text[:n] + meant + text[n + 1 :] for n in places)]
    if mixed := re.fullmatch("(-?)([0-9]+)([1-9]/[0-9]+)", text):
        found.append("{}({} + {})".format(*mixed.groups()))
    elif text.lstrip("-").isdigit():
        found += [f"{text[:n]}.{text[n:]}" for n in range(1 + text.startswith("-"), len(text))[:3]]
    return [x for x in found if x != text]


def _signs(text: str) -> str:
    return re.sub("^-|[.,]", "", text)


def _fractions(fraction: StackedFraction, model: Recognizer | None) -> dict[str, float]:
    sign, weight = "-" * fraction.is_negative, (1, 0.5, 0.03)[fraction.touching]
    pairs = product(_texts(fraction.top, model).items(), _texts(fraction.bottom, model).items())
    texts = {f"{sign}{a}/{b}": weight * p * q for (a, p), (b, q) in pairs}
    return {text: p for text, p in texts.items() if _NUMBER.fullmatch(text)}


def _texts(strokes: Strokes, model: Recognizer | None) -> dict[str, float]:
    """The probability of each number that one line may be, by both opinions together."""
    alone = _sign_by_sign(strokes)
    if not model:
        weights = {text: p * _SLASH ** ("/" in text) for text, p in alone.items()}
        return {text: p * _agreement(text, strokes) for text, p in weights.items()}
    found = defaultdict[str, float](float)
    for view, setting in _VIEWS:
        line = strokes.line(*setting) if setting else strokes.ink
        sign = "-" if setting and strokes.dash else ""
        for text, p in likeliest(model.steps(line, _ALPHABET, view), _SYMBOLS).items():
            if _NUMBER.fullmatch(text := sign + text.rstrip(".,")):
                found[_typed(text)] += p / len(_VIEWS)
    fit = sum(found.values())
    weights = {
        text: (found.get(text, 0) + _FALLIBLE * fit * alone.get(text, 0))
        * _agreement(text, strokes)
        * _support(text, strokes)
        for text in found | alone
    }
    total = sum(weights.values())
    return {text: weight * fit / total for text, weight in weights.items() if weight}


def _sign_by_sign(strokes: Strokes) -> dict[str, float]:
    """The likeliest numbers if each sign is one digit or a slash, and each dot a point."""
    texts, points = {"-" * bool(strokes.dash): 1.0}, [x.left + x.right for x in strokes.points]
    for (blob, *_), shares in zip(strokes.signs, strokes.digits, strict=True):
        before = "." * sum(x < blob.left + blob.right for x in points)
        points = points[len(before) :]
        options = dict(zip(digits, shares.tolist(), strict=False))
        options["/"] = options["1"] / 2 if strokes.is_straight(blob) else 0
        grown = {text + before + x: p * q for text, p in texts.items() for x, q in options.items()}
        texts = dict(_likeliest(grown))
    return {text: p for text, p in texts.items() if p and _NUMBER.fullmatch(text)}


def _support(text: str, strokes: Strokes) -> float:
    return strokes.support(_signs(text).replace("/", "1")) or _UNMATCHED


def _likeliest(texts: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(texts.items(), key=lambda item: -item[1])[: 1 + _MOST_RIVALS]


def _agreement(text: str, strokes: Strokes) -> float:
    """From 1 down, how well a text fits the ink's dash, points, count of signs and slashes."""
    signs = _signs(text)
    blobs = [sign[0] for sign in strokes.signs]
    more, points = len(signs) - len(blobs), len(re.findall("[.,]", text))
    may_touch = any(x.width > 0.85 * x.height for x in blobs)
    factor = (0.5 if more > 0 and may_touch else 0.05) ** abs(more)
    factor *= 0.05 ** abs(points - len(strokes.points))
    factor *= 1 if text.startswith("-") == bool(strokes.dash) else 0.02 if strokes.dash else 0.2
    for n, (sign, blob) in enumerate(zip(signs, blobs, strict=False) if not more else ()):
        if sign == "/" and not strokes.is_straight(blob):
            factor *= 0.05
        elif sign == "1" and 0 < n < len(blobs) - 1 and strokes.is_straight(blob):
            sides = blobs[n - 1], blobs[n + 1]
            is_tall = blob.height > 1.1 * max(x.height for x in sides)
            leans = strokes.slant(blob) > 0.1 + max(
                0.1, float(np.median(list(map(strokes.slant, blobs))))
            )
            factor *= 1 if "/" in text else 0.1 ** (is_tall + leans)
    return factor


def _typed(text: str) -> str:
    """A comma is a point, unless it may group thousands."""
    text = text.removeprefix("+")
    return text if _GROUPED.fullmatch(text) else text.replace(",", ".")
