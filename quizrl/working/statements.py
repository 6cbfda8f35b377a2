"""A line as students write it, cut into statements. Each keeps its offsets in the line."""

import re
from collections.abc import Mapping

from quizrl.notation.names import Scope
from quizrl.notation.tokens import MAX_LENGTH, clean, overwrite
from quizrl.notation.vocabulary import CONSTANTS, FUNCTIONS

SIGN = re.compile(r"=|≈|←|\\approx|\\leftarrow")
SETUP = re.compile(
    r"\s*(?P<name>rewards?|mdp|problem|policy|\\?gamma|γ|discount(?: factor| rate)?)"
    r"\s*[=:](?P<value>.*)",
    re.IGNORECASE,
)

_BULLET = re.compile(r"\s*(?:[-*•>]\s+(?=[^\W\d]|\\)|\(?(?:[0-9]{1,3}|[a-z])[.)]\s+(?![-+*/=≈^]))")
_LAYOUT = re.compile(r"\\(?:begin|end)\{[a-z*]+\}|\\\\|&|\*\*(?=\s*$)|^\s*\*\*|[✓✔∴]")
_BREAK = re.compile(
    r"(?:[;,]|=>|⇒|→|\\Rightarrow|\\implies|\b(?:and|so|then|thus|hence)\b)"
    r"(?=\s*(?:(?:and|so|then|thus|hence)\s+)?[^\W\d][\w{}]*(?:\([\w, ]*\))?\s*(?:=|≈|←))"
    r"|=>|⇒|\\Rightarrow|\\implies"
)
_LABEL = re.compile(r"[^=≈←]*?[A-Za-z]{3}[^=≈←]*:(?!=)")
_WORD = re.compile(r"\s*([A-Za-z']+),?\s+(?=[^\s=≈←*/^+(-])")
_REMARK = re.compile(
    r"(?<=[0-9).])(?:,?\s+[A-Za-z]{2,}\s+[A-Za-z]+\b"
    r"|\s+\((?:an? |[A-Za-z]{2} )?[A-Za-z]{3,}[ )])[^=]*$"
)


def statements(line: str, scope: Scope) -> list[str]:
    """The statements of a line, with blanks in place of bullets, layout and prose."""
    text = clean(overwrite(_LAYOUT, "", line)).rstrip()
    if re.search(r"^[^=]*<-", text):
        text = text.replace("<-", "← ", 1)
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :].rjust(len(text))
    pieces, start = [], 0
    for found in _BREAK.finditer(text):
        before = text[start : found.start()]
        if before.count("(") == before.count(")"):
            pieces.append(" " * start + before)
            start = found.end()
    pieces.append(" " * start + text[start:])
    return [_without_prose(piece, scope) for piece in pieces if piece.strip()]


def wrapped(lines: Mapping[int, str]) -> list[dict[int, str]]:
    """The lines in groups, where a long sum is wrapped before or after one of its signs."""
    groups: list[dict[int, str]] = []
    for number, line in lines.items():
        above = " ".join(groups[-1].values()) if groups else ""
        is_open = re.match(r"\s*(\+|[-−]\s*[0-9.γ(][^=]*$)", line) or above.endswith(tuple("+-−"))
        if is_open and SIGN.search(above) and len(above) < MAX_LENGTH:
            groups[-1][number] = line
        else:
            groups.append({number: line})
    return groups


def looks_like_mathematics(text: str) -> bool:
    """Whether text with no sign in it is more than prose, a heading or a number of a problem."""
    is_prose = re.search(r"[^\W\d]{2,}\s+[^\W\d]|^\W*[^\W\d]{3,}[\s\d:.]*$", text)
    is_numbering = re.fullmatch(r"[\W_]*[A-Za-z]?[\d.]{1,4}[a-z]?[):.]\W*", text)
    is_result = re.match(r"(?i)\W*(final )?(answer|result|return)\W+(is )?[-\d.]", text)
    return bool(is_result or (re.search(r"\d", text) and not is_prose and not is_numbering))


def _is_prose(word: str, scope: Scope) -> bool:
    return not (scope.find(word) or word.lower() in FUNCTIONS or word in CONSTANTS)


def _without_prose(text: str, scope: Scope) -> str:
    if not SIGN.search(text) and not SETUP.fullmatch(text):
        return text
    start = 0
    if not SETUP.fullmatch(text) and (label := _LABEL.match(text)):
        start = label.end()
    while not SETUP.fullmatch(text, start) and (word := _WORD.match(text, start)):
        if not _is_prose(word[1], scope):
            break
        start = word.end()
    remark = _REMARK.search(text)
    if remark and _is_prose(re.findall("[A-Za-z]+", remark[0])[0], scope):
        if start and SETUP.fullmatch(text, start):
            return "prose"  # "If gamma = 1 the sum diverges" sets nothing up
        text = text[: remark.start()]
    return " " * start + re.sub(r"(?<!\.)[.,;]\s*$", "", text[start:])
