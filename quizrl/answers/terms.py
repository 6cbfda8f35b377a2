"""A term: one of the accepted words, forgiving case and a small typo."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from quizrl.answers.forms import Form
from quizrl.answers.kind import Kind, Words
from quizrl.answers.text.words import without_lead_in
from quizrl.answers.verdicts import Fit, Match, Response
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.tokens import Unreadable

MAX_TERM = 80

_STEM = 6  # the fewest letters that `bootstrap` must share with `bootstrapping`
_PREFIX = 4  # the most letters before a term that make another word of it, as in `asynchronous`

# Terms that are a typo apart, or nearly, and mean different things.
_CONFUSABLE = """
    continuing continuous contiguous episodic periodic onpolicy offpolicy online offline
    exploration exploitation exploring exploiting explore exploit prediction projection
    evaluation valuation iteration interaction shatter scatter shattered scattered reward regret
    return stationary deterministic probabilistic bias basis model modal policy police
    convergence divergence converges conserves ein eout maximum minimum maximization minimization
"""


@lru_cache(maxsize=1024)
def _letters(text: str) -> str:
    """Lower case, with no articles, accents, spaces or punctuation."""
    plain = unicodedata.normalize("NFKD", re.sub(r"^\s*(an?|the)\s+", "", text.casefold()))
    return "".join(c for c in plain if c.isalnum() or c in "*+")


@lru_cache(maxsize=1024)
def _edit_distance(a: str, b: str) -> int:
    """How many letters must be added, dropped, changed or swapped."""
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
    """Whether it is a few edits from the word, with the same first letter and digits."""
    allowed = 0 if len(word) < 5 else 1 if len(word) < 12 else 2
    if typed[:1] != word[:1] or abs(len(typed) - len(word)) > allowed:
        return False
    same_digits = re.findall(r"\d", typed) == re.findall(r"\d", word)
    return same_digits and _edit_distance(typed, word) <= allowed


def _contains_term(pieces: list[str], term: str, others: set[str], evaluate: Evaluator) -> bool:
    """Whether the term is among these words: misspelt, cut short or run on."""
    for start, first in enumerate(pieces):
        before, found, _ = first.partition(term)
        is_same_word = not 0 < len(before) <= _PREFIX and first not in others
        if found and len(term) >= _STEM - 1 and is_same_word:
            return True
        if first[0] != term[0]:
            continue
        for count, run in enumerate(accumulate(pieces[start : start + 6]), start=1):
            if run == term:
                return True
            is_numbered = any(len(piece) < 3 for piece in pieces[start : start + count])
            if run in others or is_numbered:
                continue
            evaluate.spend(len(term) ** 2 // 4)
            has_stem = len(term) >= _STEM and run.startswith(term[: max(_STEM, len(term) - 4)])
            if has_stem or _is_typo(run, term):
                return True
    return False


@dataclass(frozen=True)
class Term(Kind[Words]):
    """The key is the accepted words, with `|` between them."""

    name = "term"
    form = Form.PHRASE
    confusions: Words = ()

    def near_misses(self, key: Words) -> list[Words]:
        return [(word,) for word in self.confusions]

    def readings(self, text: str) -> list[Words]:
        words = tuple(word.strip() for word in text.split("|"))
        if len(words) > 20 or any(not _letters(w) or len(w) > MAX_TERM for w in words):
            raise Unreadable("give a word or a short phrase")
        return [words]

    def read_bare(self, text: str) -> Response[Words]:
        return super().read_bare(without_lead_in(text))

    def match(self, key: Words, answer: Words, evaluate: Evaluator) -> Match:
        return min((self.match_word(key, word, evaluate) for word in answer), key=lambda m: m.fit)

    def match_word(self, key: Words, word: str, evaluate: Evaluator) -> Match:
        typed, accepted = _letters(word), list(map(_letters, key))
        names = filter(None, map(_letters, re.split("[()/]", word)))  # large numbers (LLN)
        rests = map(typed.removeprefix, accepted)  # value v(s)
        if typed in accepted or set(names) <= set(accepted) or any(x in accepted for x in rests):
            return Match(Fit.EXACT, "it is an accepted term")
        evaluate.spend(len(typed) ** 2 * (len(key) + len(self.confusions)))
        others = {*map(_letters, self.confusions), *_CONFUSABLE.split()} - set(accepted)
        if typed in others:
            return Match(Fit.WRONG, f"'{word}' means something else")
        pieces = [piece for piece in map(_letters, re.split(r"[\s/-]", word)) if piece]
        # A short word, such as the II of "type II", has no typos.
        short = {x for x in map(_letters, word.split()) if len(x) < 3}
        fair = [x for x in key if not short or short <= set(map(_letters, re.split(r"[\s-]", x)))]
        swapped = any(all(x not in term for term in accepted) for x in others.intersection(pieces))
        near = [term for term in map(_letters, fair) if _is_typo(typed, term)]
        if near and not swapped:
            distance = min(_edit_distance(typed, term) for term in near)
            if any(_is_typo(typed, x) and _edit_distance(typed, x) <= distance for x in others):
                return Match(Fit.UNSURE, "this is as near to another term: check its spelling")
            return Match(Fit.ROUNDED, "it is an accepted term, but for a typo")
        if any(_contains_term(pieces, term, others, evaluate) for term in accepted):
            return Match(Fit.UNSURE, "it has more or less than the term: give the term alone")
        if swapped:
            return Match(Fit.WRONG, f"'{word}' means something else")
        if any(c.isalpha() and not c.isascii() for c in word):
            return Match(Fit.UNSURE, "it may be in another language: give the course's own term")
        return Match(Fit.WRONG, "it is not an accepted term")

    def write(self, value: Words) -> str:
        return " | ".join(value)

    def markdown(self, value: Words) -> str:
        return value[0]
