"""Answers that pick from a list: actions, options by letter or text, and true or false."""

import re
from dataclasses import dataclass
from string import ascii_uppercase
from typing import ClassVar, TypeAlias

from quizrl.answers.kind import Fit, Kind, Match
from quizrl.errors import InputError, suggestion
from quizrl.notation.evaluate import Evaluator
from quizrl.notation.names import canonical
from quizrl.notation.printer import tex_word
from quizrl.notation.tokens import Unreadable, clean

Words: TypeAlias = tuple[str, ...]

_YES, _NO = {"true", "yes", "t", "y"}, {"false", "no", "f", "n"}
_DOUBT = re.compile(r"\b(?:or|but|maybe|perhaps|possibly|unless|else|not sure)\b", re.IGNORECASE)
_SYNONYMS = (
    _YES,
    _NO,
    {"none", "∅", ""},  # {} too
    {"left", "←"},
    {"right", "→"},
    {"up", "↑"},
    {"down", "↓"},
)
_SEPARATOR = re.compile(r"[,;/&+]|\b(?:and|or)\b", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:only|always|take|choose|pull|go|going|just|the|(?:action|option|arm|step|state|point|bound|set)s?)\b",
    re.I,
)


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

    def readings(self, text: str) -> list[Words]:
        if whole := self.find(text):
            return [(whole,)]
        if explained := self.explained(text):
            return [(explained,)]
        listed = re.sub(r"(π|\\?pi)_", "", re.split(r"[=:∈]|->", text)[-1])
        if self.every and _squeeze(listed) in ("both", "all", "either", "any"):
            return [self.options]
        picked: set[str] = set()
        for piece in _SEPARATOR.split(listed):
            picked |= self.find_all(piece, text.find(piece.strip()))
        if not picked:
            raise Unreadable(f"choose from: {', '.join(self.options)}")
        return [tuple(option for option in self.options if option in picked)]

    def explained(self, text: str) -> str:
        """The yes or no that a text begins with, if only a reason follows: "No, it is above 1"."""
        found = re.fullmatch(
            r"\s*(\w{2,})(?:\s*[,:(]|\s+-|\s+(?=because|since|as)|\.\s)(.{6,})", text
        )
        is_yes_or_no = {option.lower() for option in self.options} <= _YES | _NO
        if not found or not is_yes_or_no or self.every or _DOUBT.search(found[2]):
            return ""
        option, words = self.find(found[1]), re.findall(r"[^\W\d]{2,}", found[2])
        return "" if any(self.find(word) not in ("", option) for word in words) else option

    def find_all(self, piece: str, at: int) -> set[str]:
        if found := self.find(piece):
            return {found}
        if (lead := re.fullmatch(r"\W*([A-Za-z])[).:]\s*(.+)", piece)) and self.lettered:
            by_letter = self.find(lead[1])
            if by_letter and by_letter == self.find(lead[2]):
                return {by_letter}
        words = [word for word in _FILLER.sub(" ", piece).split() if _squeeze(word)]
        if self.lettered and self.every and len(words) == 1 and words[0].isupper():
            words = list(words[0])  # ACD
        options = {self.find(word): word for word in words}
        if "" in options:
            word = options[""][:40]
            hint = suggestion(word, self.options) or f" Choose from: {', '.join(self.options)}."
            raise Unreadable(f"'{word}' is not one of the options.{hint}", at)
        return set(options)

    def find(self, typed: str) -> str:
        """The option that a word or letter stands for, or nothing."""
        word = _squeeze(self.bare(typed))
        spelt = {option: _squeeze(self.bare(clean(option))) for option in self.options}
        if typed.strip() in self.options:
            return typed.strip()
        if self.lettered and len(word) == 1 and 0 <= ord(word) - ord("a") < len(self.options):
            return self.options[ord(word) - ord("a")]
        alike = next((group for group in _SYNONYMS if word in group), {word})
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


def _squeeze(text: str) -> str:
    return canonical(text).casefold().strip("().'\"")
