"""Answers in words: a term, and a written answer that a person marks."""

import re
import unicodedata
from dataclasses import dataclass
from typing import ClassVar

from quizrl.answers.choices import Words
from quizrl.answers.kind import Fit, Kind, Match
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.tokens import Unreadable

MAX_TERM = 80

# Terms that are a typo apart, or nearly, and mean different things.
_CONFUSABLE = """
    continuing continuous contiguous episodic periodic onpolicy offpolicy online offline
    exploration exploitation exploring exploiting explore exploit prediction projection
    evaluation valuation iteration interaction shatter scatter shattered scattered reward regret
    return stationary stationery deterministic probabilistic bias basis model modal policy police
    convergence divergence converges conserves ein eout maximum minimum maximization minimization
"""


def _letters(text: str) -> str:
    """Lower case, with no articles, accents, spaces or punctuation."""
    plain = unicodedata.normalize("NFKD", re.sub(r"^\s*(an?|the)\s+", "", text.casefold()))
    return "".join(c for c in plain if c.isalnum() or c in "*+")


def _edits(a: str, b: str) -> int:
    """Letters added, dropped, changed or swapped."""
    rows = [list(range(len(b) + 1))]
    for i, x in enumerate(a, start=1):
        row = [i]
        for j, y in enumerate(b, start=1):
            cost = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (x != y))
            is_swap = i > 1 and j > 1 and x == b[j - 2] and y == a[i - 2]
            row.append(min(cost, rows[-2][j - 2] + 1) if is_swap else cost)
        rows.append(row)
    return rows[-1][-1]


def _is_typo(typed: str, word: str) -> bool:
    """A slip of the finger keeps the first letter and any digits: `asynchronous` is not one."""
    allowed = 0 if len(word) < 5 else 1 if len(word) < 12 else 2
    same_digits = re.findall(r"\d", typed) == re.findall(r"\d", word)
    is_near = typed[:1] == word[:1] and abs(len(typed) - len(word)) <= allowed
    return same_digits and is_near and _edits(typed, word) <= allowed


@dataclass(frozen=True)
class Term(Kind[Words]):
    """The key is the accepted words, with `|` between them."""

    name: ClassVar[str] = "term"
    confusions: Words = ()

    def readings(self, text: str) -> list[Words]:
        words = tuple(word.strip() for word in text.split("|"))
        if len(words) > 20 or any(not _letters(w) or len(w) > MAX_TERM for w in words):
            raise Unreadable("give a word or a short phrase")
        return [words]

    def match(self, key: Words, answer: Words, evaluate: Evaluator) -> Match:
        return min((self.match_word(key, word, evaluate) for word in answer), key=lambda m: m.fit)

    def match_word(self, key: Words, word: str, evaluate: Evaluator) -> Match:
        typed, accepted = _letters(word), list(map(_letters, key))
        if typed in accepted:
            return Match(Fit.EXACT, "it is an accepted term")
        evaluate.spend(len(typed) ** 2 * (len(key) + len(self.confusions)))
        others = {*map(_letters, self.confusions), *_CONFUSABLE.split()} - set(accepted)
        swapped = set(map(_letters, re.split(r"\s+", word))) & others
        if typed in others or any(all(w not in term for term in accepted) for w in swapped):
            return Match(Fit.WRONG, f"'{word}' means something else")
        # A short word, such as the II of "type II", has no typos.
        short = {x for x in map(_letters, word.split()) if len(x) < 3}
        fair = [term for term in key if short <= set(map(_letters, re.split(r"[\s-]", term)))]
        if near := [term for term in map(_letters, fair) if _is_typo(typed, term)]:
            distance = min(_edits(typed, term) for term in near)
            if any(_is_typo(typed, x) and _edits(typed, x) <= distance for x in others):
                return Match(Fit.UNSURE, "this is as near to another term: check its spelling")
            return Match(Fit.ROUNDED, "it is an accepted term, but for a typo")
        pieces = list(map(_letters, word.split()))
        runs = {"".join(pieces[i:j]) for j in range(len(pieces) + 1) for i in range(j)}
        if runs & set(accepted) and not {"not", "non", "no"} & set(pieces):
            return Match(Fit.UNSURE, "it has more words than the term: give the term alone")
        return Match(Fit.WRONG, "it is not an accepted term")

    def write(self, value: Words) -> str:
        return " | ".join(value)

    def markdown(self, value: Words) -> str:
        return value[0]


@dataclass(frozen=True)
class Written(Kind[Words]):
    """The key is the model answer. Phrases of the rubric may suggest points, but settle nothing."""

    name: ClassVar[str] = "written"
    hedges: ClassVar[bool] = False
    rubric: Words = ()

    def bare(self, text: str) -> str:
        return text

    def readings(self, text: str) -> list[Words]:
        return [(" ".join(text.split()),)]

    def match(self, key: Words, answer: Words, evaluate: Evaluator) -> Match:
        typed, model = (" ".join(self.prepared(x[0]).split()).casefold() for x in (answer, key))
        if typed == model:
            return Match(Fit.EXACT, "it is the model answer")
        found = [phrase for phrase in self.rubric if phrase.casefold() in typed]
        hint = f". It mentions: {', '.join(found)}" if found else ""
        return Match(Fit.UNSURE, f"a person must mark this{hint}")

    def write(self, value: Words) -> str:
        return value[0]

    def markdown(self, value: Words) -> str:
        return value[0]
