"""Which student of the roster a handwritten id and name belong to."""

from collections.abc import Sequence
from string import ascii_lowercase, digits
from unicodedata import normalize

import numpy as np

from quizrl.exams.roster import Student
from quizrl.scans.images import Pixels
from quizrl.scans.ink import Cutout
from quizrl.scans.recognizer import Recognizer, View, likeliest, probabilities
from quizrl.scans.store import IdMatch
from quizrl.scans.strokes import Strokes

# What looks alike is one symbol, so two ids that differ only in that are never told apart.
_ALIKE = {"0": "oO〇D", "1": "iIlL|!/丨イ人Λへ", "2": "zZ", "5": "sS", "6": "b", "9": "gq"}
_FOLDED = {x: symbol for symbol, alike in _ALIKE.items() for x in alike if x.islower()}
_ALPHABET = {
    x: _ALIKE.get(x) or x.upper().strip("D") for x in digits + ascii_lowercase if x not in _FOLDED
}
_SYMBOLS = list(_ALPHABET)
_VIEWS = (View(32), View(38), View(28, 1, "38"))
_SURE = 2000  # the odds that the best id must have beside the next
_LEAST = 0.05  # the probability that it must have
_LONG = 6  # signs, from which an id may differ a little from the likeliest text
_NAME_ODDS = 100  # from which the name speaks for one student against another
_POSSIBLE = 1e-7  # the odds of a student who is listed too
_SHOWN = 12


def match_id(
    written_id: Cutout, written_name: Cutout, roster: Sequence[Student], model: Recognizer
) -> IdMatch:
    """Sure only if the id reads as just one student's, and the name is nobody else's."""
    if written_id.is_blank:
        return IdMatch(_best(roster, _name_scores(written_name, roster, model)))
    strokes = Strokes(written_id.writing)
    lines = strokes.ink, strokes.line(0.06), strokes.line(0.085, 0.55)
    views = [model.steps(x, _ALPHABET, view) for x, view in zip(lines, _VIEWS, strict=True)]
    read = [max((x := likeliest(view, _SYMBOLS)), key=x.__getitem__) for view in views]
    if not roster:
        return IdMatch(tuple(dict.fromkeys(filter(None, read))))
    owners, texts = zip(
        *((n, _folded(x)) for n, student in enumerate(roster) for x in _logins(student)),
        strict=True,
    )
    each = np.mean([probabilities(view, _SYMBOLS, texts) for view in views], axis=0)
    support = np.array([strokes.support(x) or 0.1 for x in texts])
    fit, each = each.max(), each * support
    scores = np.zeros(len(roster))
    np.maximum.at(scores, list(owners), each)
    names, best = _name_scores(written_name, roster, model), int(scores.argmax())
    named = np.ones(len(roster))  # each one's odds by the name, if that can be read
    if names.max() > 0.01:
        named = np.clip(names / names.max(), 1 / _NAME_ODDS, 1)
    text = texts[int(each.argmax())]
    others = (
        x for n, x in zip(owners, texts, strict=True) if n != best and named[n] * 10 > named[best]
    )
    is_sure = (
        written_id.is_visible
        and not (written_id.overflows or strokes.is_crossed_out)
        and fit > _LEAST
        and scores[best] > _SURE * np.delete(scores * named, best).max(initial=0)
        and named[best] * _NAME_ODDS > 1
        and all(_is_told_apart(text, other, strokes) for other in others)
        and (text in read or len(text) >= _LONG)
    )
    return IdMatch(_best(roster, scores * named), bool(is_sure))


def _is_told_apart(text: str, other: str, strokes: Strokes) -> bool:
    """Whether two ids differ in several signs, or the second opinion agrees on the one."""
    if len(text) != len(other):
        return True
    differences = [n for n, (a, b) in enumerate(zip(text, other, strict=True)) if a != b]
    if len(differences) != 1:
        return bool(differences)
    [n] = differences
    if len(strokes.signs) != len(text) or not (text[n] + other[n]).isdigit():
        return False
    shares = strokes.digits[n]
    return bool(shares[int(text[n])] > 20 * shares[int(other[n])])


def _name_scores(written: Cutout, roster: Sequence[Student], model: Recognizer) -> Pixels:
    """The probability of each student's name, with its words in either order."""
    if written.is_blank or not roster:
        return np.zeros(max(1, len(roster)))
    steps = model.steps(Strokes(written.writing).ink, _ALPHABET, View())
    words = [student.name.split() for student in roster]
    orders = ([_folded("".join(x[n:] + x[:n])) for x in words] for n in (0, 1, -1))
    scores = np.max([probabilities(steps, _SYMBOLS, names) for names in orders], axis=0)
    found: Pixels = scores * [bool(_folded(student.name)) for student in roster]
    return found


def _logins(student: Student) -> set[str]:
    return {x.partition("@")[0] for x in student.logins}


def _folded(text: str) -> str:
    plain = (_FOLDED.get(x, x) for x in normalize("NFKD", text).lower())
    return "".join(x for x in plain if x in _ALPHABET)


def _best(roster: Sequence[Student], scores: Pixels) -> tuple[str, ...]:
    order = np.argsort(-scores)[:_SHOWN]
    return tuple(roster[n].id for n in order if scores[n] > max(1e-20, _POSSIBLE * scores.max()))
