"""Answers that pick from a list: actions, options by letter or text, and true or false."""

import re
from dataclasses import dataclass
from itertools import islice
from string import ascii_uppercase
from typing import ClassVar, TypeAlias

from quizrl.answers.kind import Fit, Kind, Match, Response
from quizrl.answers.remarks import ABSENT, BECAUSE, DOUBT
from quizrl.errors import InputError, suggestion
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.names import canonical
from quizrl.notation.printer import tex_word
from quizrl.notation.tokens import Unreadable, clean

Words: TypeAlias = tuple[str, ...]

_YES, _NO = {"true", "yes", "t", "y", "yep"}, {"false", "no", "f", "n", "nope"}
_NONE = {"none", "∅", ""}  # {} too
# Cyrillic letters whose look and place do not disagree: the third looks like B.
_LETTERS = str.maketrans("абс", "abc")
_EXPLAINED = re.compile(
    r"(?P<option>\S.{0,60}?)"
    rf"(?:(?P<sign>[,:]|(?<=\w\w)\(| [-(]|\. |(?<=\b[A-Za-z])\) )"
    rf"| (?={BECAUSE}|as |it\b))(?P<reason>.{{2,}})"
)
_DENIED = re.compile(r"\b(?:wrong|incorrect|untrue|not (?:always |necessarily )?true)\b", re.I)
_NOT_TRUE = re.compile(r"\b(?:not|only)(?: always| necessarily)? true\b", re.IGNORECASE)
_MORE = re.compile(  # words that may bring in another option, or take this one back
    r"\b(?:also|too|both|either|equal(?:ly)?|tied?|ties|same|rest|others?|wrong|incorrect|except"
    r"|worse|worst|all of|as well|(?:first|second|third|fourth|last) (?:one|option))\b"
    rf"|^\W*(?:and|no(?! {ABSENT})|not|all)\b",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(r"\W*(?:nope|not(?: always)?|it (?:is|does)(?: not|n'?t))\W*", re.I)
_SYNONYMS = (
    _YES,
    _NO,
    _NONE,
    {"left", "←"},
    {"right", "→"},
    {"up", "↑"},
    {"down", "↓"},
)
_LETTER_AND_TEXT = re.compile(r"\W*([A-Za-z])(?:[).:]| - )\s*(.+)")
_LABEL_END = re.compile(r"[=:∈]|->")
_RANGE = re.compile(r"(?<![\w.-])([0-9]{1,2})(?:-| to )([0-9]{1,2})(?![\w.-])")
_SEPARATOR = re.compile(r"[,;/&+]|\b(?:and|or)\b", re.IGNORECASE)
_FILLERS = frozenset(
    """
    only always just still again the it is are take choose pick pull go going move
    action option arm step state point bound set route equation eq
    better best optimal
    """.split()
)
_CLAIM = re.compile(r"\b(?:is|are|better|best|optimal|greedy)\b", re.IGNORECASE)
_TIED = re.compile(r"^\s*both(?= .* and )|,? (?:both|\(?(?:they |a )?tied?\)?)$", re.IGNORECASE)
_VALUE = re.compile(r"[0-9]\.[0-9]|[=<>≈] ?-?[0-9]|^-?[0-9]+\)$")  # in `down (8.9)`


@dataclass(frozen=True)
class Choice(Kind[Words]):
    """The key is every right option. Any one will do, unless `every` asks for them all."""

    name: ClassVar[str] = "choice"
    hedges: ClassVar[bool] = False
    options: Words
    every: bool = False
    lettered: bool = False  # the paper lists the options as A, B, C...

    def __post_init__(self) -> None:
        if self.lettered and len(self.options) > len(ascii_uppercase):
            raise InputError(f"a choice has at most {len(ascii_uppercase)} options")

    @property
    def listing(self) -> str:
        return ", ".join(ascii_uppercase[: len(self.options)] if self.lettered else self.options)

    def readings(self, text: str) -> list[Words]:
        if whole := self.find(text):
            return [(whole,)]
        listed = re.sub(r"(π|\\?pi)_", "", self.unlabelled(text))
        listed = _RANGE.sub(_spelt_out, listed) if self.every and not self.lettered else listed
        everything = ("all", "any", "both", "either") if len(self.options) == 2 else ("all", "any")
        untied = _TIED.sub("", listed.strip())
        if self.every and _squeeze(" ".join(self.telling(untied))) in everything:
            return [tuple(option for option in self.options if option not in _NONE)]
        if self.every and _SEPARATOR.search(untied):
            listed = untied
        picked: set[str] = set()
        for piece in dict.fromkeys(_SEPARATOR.split(listed)):
            picked |= self.find_all(piece, text)
        if not picked:
            raise Unreadable(f"choose from: {self.listing}")
        sides = (self.telling(_SEPARATOR.sub(" ", side)) for side in _CLAIM.split(listed))
        if len(picked) > 1 and len(list(islice(filter(None, sides), 2))) > 1:
            raise self.not_alone()  # up is best, left and right tie
        return [tuple(option for option in self.options if option in picked)]

    def not_alone(self) -> Unreadable:
        return Unreadable(f"give the options alone. Choose from: {self.listing}.")

    def unlabelled(self, text: str) -> str:
        """What follows the label, or each label of `t=4, t=5`."""
        *before, last = _LABEL_END.split(text)
        label = " ".join(self.telling(before[0])) if before else ""
        if label in self.options and label != self.find(last):  # the 3 of `arm 2: Q = 3`
            raise self.not_alone()
        if not any(_SEPARATOR.search(re.sub(r"\(.*\)", "", x)) for x in before[1:]):
            return last
        pieces = [piece.rpartition("=") for piece in _SEPARATOR.split(text)]
        if len({label.strip() for label, _, _ in pieces if label}) != 1:
            raise self.not_alone()
        return ",".join(option for _, _, option in pieces)

    def telling(self, text: str) -> list[str]:
        """The words, less those such as "pick" or "only", unless they are options."""
        words = (word for word in re.split(r"\s+|(?<=^arm)(?=[0-9])", text) if _squeeze(word))
        # Of the steps that must have explored, "5 and 6 are greedy" says the opposite.
        fillers = _FILLERS if self.every else _FILLERS | {"greedy"}
        return [
            word
            for word in words
            if not {_squeeze(word), _squeeze(word).removesuffix("s")} & fillers or self.find(word)
        ]

    def understood(self, text: str) -> Response[Words]:
        """An option may be followed by a reason that names no other: "No, it is above 1"."""
        found = None if self.find(text) else _EXPLAINED.fullmatch(text.strip())
        option = self.find(" ".join(self.telling(found["option"])) or "?") if found else ""
        if not (found and option):
            return super().understood(text)
        reason = found["reason"].strip()
        if self.is_reason_for(option, reason, is_listed=found["sign"] == ","):
            return Response(((option,),), remark=reason)
        refusal = Unreadable("give the option alone, with no reason", text.find(reason))
        if found["sign"] != ":" and _LABEL_END.search(reason):  # the 3 of `2 (Q = 3)` is no answer
            raise refusal
        try:
            return super().understood(text)
        except Unreadable as trouble:
            raise (trouble if len(reason.split()) == 1 else refusal) from None

    def is_reason_for(self, option: str, reason: str, is_listed: bool) -> bool:
        words = re.findall(r"\w+(?:\.[0-9]+)?|[←→↑↓]", reason)
        if DOUBT.search(reason) or (option.lower() not in _NO and _TAKEN_BACK.fullmatch(reason)):
            return False
        if {x.lower() for x in self.options} <= _YES | _NO:
            is_yes = option.lower() in _YES
            if is_yes and _DENIED.search(reason):
                return False
            words = words if is_yes else re.findall(r"\w+", _NOT_TRUE.sub("", reason))
            names = [word for word in words if len(word) > 1] or words  # T, F
            return all(self.find(name) in ("", option) for name in names)
        # A small initial or the article "a" names nothing. A word or two may be a misspelt option.
        names = [x for x in words if len(x) > 1 or not x.islower() or x in self.options]
        if self.lettered:
            names = re.findall(r"(?<![\w'])(?!a \w\w|I \w\w)\w+", reason)
        others = (_squeeze(x) for x in self.options if x != option and len(x) > 3)
        is_long = len(reason.split()) > (2 if is_listed else 1)
        return (
            (is_long or bool(_VALUE.search(reason)))
            and not _MORE.search(reason)
            and self.quoted(reason) in ("", option)
            and all(self.find(name) in ("", option) for name in dict.fromkeys(names))
            and not any(other in _squeeze(reason) for other in others)
            and not (is_listed and self.every and not re.match(BECAUSE, reason))
        )

    def find_all(self, piece: str, text: str) -> set[str]:
        if found := self.find(piece):
            return {found}
        if (lead := _LETTER_AND_TEXT.fullmatch(piece)) and self.lettered:
            by_letter = self.find(lead[1])
            if by_letter and by_letter == (self.find(lead[2]) or self.quoted(lead[2])):
                return {by_letter}
        words = self.telling(piece)
        if self.lettered and self.every and re.fullmatch("[A-Z]+", " ".join(words)):
            words = list(words[0])  # ACD
        options = {word: self.find(word) for word in dict.fromkeys(words)}
        for word, option in options.items():
            if not option:
                hint = "" if self.lettered else suggestion(word, self.options)
                hint = hint or f" Choose from: {self.listing}."
                at = text.find(word, max(text.find(piece), 0))
                raise Unreadable(f"'{word[:40]}' is not one of the options.{hint}", max(at, 0))
        return set(options.values())

    def quoted(self, typed: str) -> str:
        """The one option that has all of these words, or nothing."""
        words = _words(typed)
        found = [option for option in self.options if words <= _words(option)]
        return found[0] if len(found) == 1 and not re.search(r"[^\w\s.-]", typed) else ""

    def find(self, typed: str) -> str:
        """The option that a word or letter stands for, or nothing."""
        if typed.strip() in self.options:
            return typed.strip()
        word = _squeeze(self.bare(typed))
        if self.lettered and len(word) == 1:
            place = ord(word.translate(_LETTERS)) - ord("a")
            if 0 <= place < len(self.options):
                return self.options[place]
        spelt = {option: _squeeze(self.bare(clean(option))) for option in self.options}
        alike = next((group for group in _SYNONYMS if word in group), {word, word + "ing"})
        found = [option for option in self.options if spelt[option] == word]
        found = found or [option for option in self.options if spelt[option] in alike]
        if not found and len(word) == 1 and not self.lettered:
            found = [option for option in self.options if spelt[option].startswith(word)]
        return found[0] if len(found) == 1 else ""

    def match(self, key: Words, answer: Words, evaluate: Evaluator) -> Match:
        if not set(answer) <= set(key):
            if len(answer) > 1 and not self.every:
                return Match(Fit.WRONG, "it offers several answers, and not all of them are right")
            return Match(Fit.WRONG, "it names an option that is not right")
        if self.every and len(answer) < len(key):
            return Match(Fit.WRONG, "it leaves out an option that is right")
        return Match(Fit.EXACT, "it is right")

    def letter(self, option: str) -> str:
        return ascii_uppercase[self.options.index(option)]

    def write(self, value: Words) -> str:
        listed = ", ".join(sorted(map(self.letter, value)) if self.lettered else value)
        return f"{{{listed}}}" if len(value) > 1 else listed

    def markdown(self, value: Words) -> str:
        if self.lettered:
            return " ".join(sorted(f"({self.letter(option)}) {option}" for option in value))
        *others, last = (f"${tex_word(word)}$" for word in value)
        return f"{', '.join(others)} {'and' if self.every else 'or'} {last}" if others else last


def _spelt_out(span: re.Match[str]) -> str:
    return ", ".join(map(str, range(int(span[1]), int(span[2]) + 1))) or span[0]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+(?:-\w+)*", text.casefold()))


def _squeeze(text: str) -> str:
    return canonical(text).casefold().strip("().'\"")
