"""A line as students write it, cut into statements. Each keeps its offsets in the line."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

from quizrl.notation.names import Scope
from quizrl.notation.tokens import MAX_LENGTH, clean, overwrite
from quizrl.notation.vocabulary import CONSTANTS, FUNCTIONS

_EQUALS = r"=|≈|←|\\approx|\\leftarrow|\\gets"
_UNEQUALS = r"(?<![-=])>|<(?![-/])|[≤≥≠∈]|\\(?:[lg]eq?|neq?|in)\b"
EQUALS = re.compile(rf"(?<![<>!])(?:{_EQUALS})")
SIGN = re.compile(f"{_EQUALS}|{_UNEQUALS}")
SETUP = re.compile(
    r"\s*(?P<name>rewards?|first|\\?gamma|γ|discount(?: factor| rate)?)\s*[=:](?P<value>.*)",
    re.IGNORECASE,
)

LEAD = r"[\s>*•`$-]*(?:[0-9]+[.)]\s+)?"
NUMBER = r"[-−+]?(?:[0-9]*\.)?[0-9]+(?:/[1-9][0-9]*)?"
CASE = re.compile(  # as in `k = 1: ...` and `For gamma = 0.9: ...`
    rf"{LEAD}(?:[A-Za-z]+ ){{0,3}}\$?(?P<name>\\?[^\W\d]\w*)\s*=\s*"
    rf"(?:{NUMBER}|∞|\\infty)[$*\s]*:(?![=0-9])"
)

_BULLET = re.compile(
    r"\s*(?:[-*•>+]\s+(?=[^\W\d]|[\\$`*])|[•>]\s|\(?(?:[0-9]{1,3}[a-z]?|[a-z]|[ivx]{2,4})[.)]\s+(?![-+*/=≈^<>]))"
    r"|\s*(?:\(?[a-h]\)|[0-9]{1,2}\.)\s+(?=-\S)"
)
_LAYOUT = re.compile(
    r"\\(?:begin|end|tag|label)\*?\{[^{}]*\}|\\(?:nonumber|notag|item|checkmark|therefore)\b|&"
    r"|\*\*(?=\s*$)|^\s*\*\*|[✓✔∴]"
)
_METHOD = re.compile(r"(?i:(?<=\bTD)|(?<=\bsarsa))\((?:[01λ]|lambda)\)(?=[,:.]|\s+[A-Za-z]|\s*$)")
_BOLD = re.compile(r"(?<![\w)])\*\*(\S.*?)(?<=\S)\*\*(?![\w(])")
_LISTED = re.compile(r"\s*[-*] (?=.*[=≈])")
_NAME = r"\\?[^\W\d][\w{}*'^\\:]*(?:\([^()=]{0,60}\))?"
_LINKS = r"=>|⇒|⇔|⟹|<=>|\\(?:Rightarrow|Leftrightarrow|implies|iff)\b|\\\\"
_BREAK = re.compile(
    rf"(?:(?<!\\)[;,]|→|\b(?:and|so|then|thus|hence)\b|\bi\.e\.,?|(?<=[0-9])\.(?=\s)|\\q?quad\b)"
    rf"(?=\s*(?:(?:and|so|then|thus|hence|but|now)\s+){{0,2}}{_NAME}\s*(?:=|≈|←))|{_LINKS}"
    rf"|,?\s(?:so|thus|hence)\b(?=\s*{_NAME}\s*(?:{_UNEQUALS}))"
    r"|(?<=[0-9]):(?=\s|$)"
    r"|(?<=[0-9)])(?:;|,(?=\s))"  # before a nameless chain
    r"(?=\s*(?:[-0-9(]|e\^|\\?(?:ln|log|exp|sqrt))[^=;]*(?<![;<>])=)"
)
_PROVISO = re.compile(  # it holds for what stands before it
    rf",?\s(?:with|where)\s(?P<values>(?:\s*{_NAME}\s*=\s*{NUMBER}(?:,? and|,)?)+)[.\s]*$"
)
_SPAN = re.compile(r"(?<=_)\(([0-9]+:[0-9]+)\)")  # as in G_(0:2)
_INLINE = re.compile(r"\$\$?([^$]+)\$\$?|`([^`]+)`|\\\((.+?)\\\)")
_LABEL = re.compile(r"[^=≈←<>]*?(?:[A-Za-z]{3}|[A-Za-z]{2}\.? [0-9])[^=≈←<>]*?:(?![=0-9])")
_WORD = re.compile(
    r"\s*(?:[^\W\d]+-(?=[a-z]{4}))*([A-Za-z']+),?\s+"
    rf"(?!{_EQUALS}|{_UNEQUALS})(?=[^\s*/^+(-]|\([^()]*\)\S)"
)
_TAG = re.compile(rf"\s*(\w+):(?=\s+{_NAME}\s*=)")  # as in `x1: score = ...`
_LINKING = re.compile(  # where the prose before a formula may end
    r".*(?:[.,]|\b(?:with|at|for|so|when|means|gives|[a-z]{2,} is))\s+(?=[^\s*/^+=≈←<>])"
    r"|\s*(?:[A-Za-z]+ ){2,}(?=(?P<last>[a-z]{3,})\s*$)"
)
_UNIT = re.compile(rf"[=≈]\s*{NUMBER}(\s+([a-z]{{3,}}s|ms))[.!]?$")
_COUNTED = "(?:example|sample|point|step|sweep|update|episode|iteration|pull|dichotomie)s"
_REMARK = re.compile(
    r"(?:(?<=[0-9).]),?|(?<=[\w%}]),)\s+[A-Za-z]{2,}\s+[A-Za-z]+\b[^=]*$"
    r"|(?<=[0-9).])\s+\((?:an? |[A-Za-z]{2} )?[A-Za-z]{3,}[ )][^=]*$"
    r"|,?\s+i\.e\.[^=]*$"
    rf"|(?<=[0-9)])(?:,\s+(?:[a-z]{{4,}}|ok|OK)|\s+(?:[a-z]{{3,}}ly|{_COUNTED}))[.!]?$"
)
_PRECISION = re.compile(  # as in (2 d.p.)
    r"(?<=[0-9%]),?\s+\(?(?:(?:rounded )?to )?[0-9] ?"
    r"(?:d\.?p|s\.?f|decimals?(?: places?)?|sig\.? figs?)\b\.?\)?"
)
_COUNT = re.compile(r"(?<=[0-9]),\s+[0-9]+\s+(?:[a-z]{3,}s\b)[^=]*$")  # gamma = 1, 10 steps
_THAT_IS = re.compile(
    rf"(?<=[0-9]),?\s+(?:i\.e\.|that is|about|roughly),?(?=\s+{NUMBER}\s*%?\.?\s*$)"
)
_PERCENTAGE = re.compile(r"(?<=[=≈] )(0\.[0-9]+) \(([0-9]+(?:\.[0-9]+)?) ?%\)")  # 0.231 (23%)
_QUESTION = re.compile(r"[^=]*\b(?i:how|what|which|why)\b[^=]*=[^=]*\?\s*")
_DATA = re.compile(r"(?=.*[A-Za-z])[\s(\[]*(?:[-+]?[\w.']+\s*(?:,|->|→)\s*){2,}[-+]?[\w.']+\W*")
_SUPPOSING = re.compile(r"\b(if|suppose|were|unless|whether|for any|for all)\b", re.IGNORECASE)
_IF_CASE = re.compile(  # "If gamma = 0.5, v = 2" sets gamma for what follows
    rf"\b[Ii]f(?= \$?{_NAME}\s*=\s*{NUMBER}\$?(?:[:,]|,? then)\s+\$?{_NAME}\s*[=≈])"
)
_TRIAL = re.compile(  # what stands before a value that is only tried
    r"\b(?:try|guess|start|initial|suppos|only have|(?:if|for|with|at|when)\W*$)", re.IGNORECASE
)
_REQUIRING = re.compile(r"\b(?:need|want|require)", re.IGNORECASE)
_WORDS = r"[^\W\d]{2,}\s+[^\W\d]|^\W*[^\W\d]{3,}[\s\d:.]*$|[a-z]{3}:\s*$"
_NO_RESULT = r"(?!.*\b(?:is|equals|be) -?\.?[0-9]|.*[a-z] -?\.?[0-9][0-9.]*!?$)"  # in what follows
_SENTENCE = re.compile(rf"{_NO_RESULT}\W*[A-Z][a-z]{{2,}}[ ,-][\w ,.-]* [a-z]{{3,}}\b[\w ,.-]*")
_CLAUSE = re.compile(  # of words, after a formula
    r"(?<=[\w)\]])(?:[.,;]\s+|,? (?=(?:so|because|since|which|hence|thus) ))"
    rf"(?=[A-Za-z]){_NO_RESULT}(?=.*\b[a-z]{{2,}} [a-z]{{2,}}\b)[\w ,.'-]*[A-Za-z][.!]?$"
)
PROSE = "prose"


def has_bullets(lines: Iterable[str]) -> bool:
    """Whether `- 2 + 3 = 5` is an item of a list, and does not begin with a minus."""
    return sum(bool(_LISTED.match(line)) for line in lines) > 1


def statements(line: str, scope: Scope, is_listed: bool = False) -> Iterator[str]:
    """The statements of a line, with blanks in place of bullets, layout and prose."""
    line = overwrite(_METHOD, "", overwrite(_LAYOUT, "", _BOLD.sub(r"  \1  ", line)))
    line = overwrite(_IF_CASE, "", overwrite(_PRECISION, "", _SPAN.sub(r"{\1}", line)))
    line = _PERCENTAGE.sub(_said_once, line)
    line = overwrite(_THAT_IS, " ≈", line) if EQUALS.search(line) else line
    if is_listed and (item := _LISTED.match(line)):
        line = line[item.end() :].rjust(len(line))
    for stretch in _stretches(line):
        text = re.sub(r"<-(?=\s)|(?<=[\w)])\s<-", _arrow, stretch)
        if re.search(r"^[^=←]*<-(?![0-9.]+\s*$)", text):
            text = text.replace("<-", "← ", 1)
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :].rjust(len(text))
        for piece in _pieces(text):
            if (cleaned := clean(piece).rstrip()).strip():
                yield _without_prose(cleaned, scope)


def is_tried(line: str, statement: str) -> bool:
    """Whether the line puts this statement forward as a case or a guess, and not as a result."""
    return is_case(line, statement) or bool(_TRIAL.search(_lead(line, statement)))


def is_case(line: str, statement: str) -> bool:
    return line[len(statement) :].lstrip("$* ").startswith(":")


def is_required(line: str, statement: str) -> bool:
    return bool(_REQUIRING.search(_lead(line, statement)))


def _lead(line: str, statement: str) -> str:
    """What stands between the statement and the last sign before it."""
    return SIGN.split(line[: len(statement) - len(statement.lstrip())])[-1]


def _said_once(found: re.Match[str]) -> str:
    is_same = abs(100 * float(found[1]) - float(found[2])) <= 0.5
    return found[1].ljust(len(found[0])) if is_same else found[0]


def _arrow(found: re.Match[str]) -> str:
    return "←".center(len(found[0]))


def _stretches(line: str) -> list[str]:
    """Each formula in a sentence, if it has its formulas between dollar signs, or else the line."""
    formulas = [found for found in _INLINE.finditer(line) if SIGN.search(found[0])]
    words = _INLINE.sub(" ", line)
    if not formulas or SIGN.search(words) or not re.search(r"[^\W\d]{2}|[,;]", words):
        return [line]
    claimed = (found for found in formulas if not _SUPPOSING.search(line, 0, found.start()))
    return [found[0].rjust(found.end()) for found in claimed] or [PROSE]


def _pieces(text: str) -> Iterator[str]:
    if (proviso := _PROVISO.search(text)) and EQUALS.search(text, 0, proviso.start()):
        yield from _pieces(proviso["values"].rjust(proviso.end("values")))
        text = text[: proviso.start()]
    start = 0
    for found in _BREAK.finditer(text):
        before = text[start : found.start()]
        if found[0] == ":" and not EQUALS.search(before):
            continue  # it ends a label
        is_list = found[0] in ",;" and not SIGN.search(before) and re.search(r"[\d)]$", before)
        if _is_closed(before) and not is_list:
            yield " " * start + before
            start = found.end()
    yield " " * start + text[start:]


def _is_closed(text: str) -> bool:
    return all(text.count(a) == text.count(b) for a, b in ("()", "[]", "{}"))


def wrapped(lines: Mapping[int, str], apart: Container[int]) -> list[dict[int, str]]:
    """The lines in groups, where a long sum is wrapped before or after one of its signs."""
    groups: list[dict[int, str]] = []
    for number, line in lines.items():
        is_joinable = groups and number not in apart and max(groups[-1]) not in apart
        above = " ".join(groups[-1].values()) if is_joinable else ""
        is_open = re.match(r"[\s&]*(?:\\q?quad\s*)?(\+(?!\s+\S+\s*=)|[-−]\s*[0-9.γ(][^=]*$)", line)
        is_wrapped = is_open or re.search(r"(?<![-+])[-+−]$", above)
        if is_wrapped and SIGN.search(above) and len(above) < MAX_LENGTH:
            last = max(groups[-1])
            groups[-1] |= {last: re.sub(r"\\\\(?=\s*$)", "  ", groups[-1][last]), number: line}
        else:
            groups.append({number: line})
    return groups


def looks_like_mathematics(text: str) -> bool:
    """Whether text with no sign in it is more than prose, numbering, or data like (A, 1, B)."""
    has_words = re.search(_WORDS, text) or _SENTENCE.fullmatch(text)
    is_numbering = re.fullmatch(r"[\W_]*[A-Za-z]?[\d.]{1,4}[a-z]?[):.]\W*", text)
    is_result = re.match(r"(?i)\W*(final )?(answer|result|return)\W+(is )?[-\d.]", text)
    is_other = has_words or is_numbering or _DATA.fullmatch(text.rpartition(":")[2])
    return bool(is_result or (re.search(r"\d", text) and not is_other))


def is_prose(text: str) -> bool:
    """Whether it is several words that claim nothing."""
    return not (SIGN.search(text) or looks_like_mathematics(text)) and len(text.split()) > 1


def _is_word(word: str, scope: Scope) -> bool:
    if len(word) == 1 and word not in "aI":
        return False
    return not (scope.find(word) or word.lower() in FUNCTIONS or word in CONSTANTS)


def _after_words(text: str, start: int, scope: Scope) -> int:
    while not SETUP.fullmatch(text, start) and (word := _WORD.match(text, start)):
        if not _is_word(word[1], scope):
            break
        start = word.end()
    return start


def _after_prose(text: str, scope: Scope) -> int:
    """Where the formula begins. Prose that has a name in it may say something of that name."""
    if SETUP.fullmatch(text):
        return 0
    label, tag = _LABEL.match(text), _TAG.match(text)
    label = label or (tag if tag and not scope.find(tag[1]) else None)
    start = _after_words(text, label.end() if label else 0, scope)
    sign = SIGN.search(text, start)
    if not (sign and (lead := _LINKING.match(text, start, sign.start()))):
        return start
    names = (x for x in re.findall(_NAME, lead[0]) if x not in ("a", "A", "I"))
    is_naming = any(map(scope.find, [*names, lead["last"] or ""]))
    has_word = re.search(r"(?<![\w\\])[A-Za-z]{2,}[ ,]", text[: lead.end()])
    if is_naming or not has_word or not _is_closed(lead[0]):
        return start
    return _after_words(text, lead.end(), scope)


def _without_prose(text: str, scope: Scope) -> str:
    if not SIGN.search(text) and not SETUP.fullmatch(text):
        return text
    if (unit := _UNIT.search(text)) and _is_word(unit[2], scope):
        text = text[: unit.start(1)]
    start = _after_prose(text, scope)
    remark = _REMARK.search(text)
    if not re.match(r"\s*(?i:reward)", text[start:]):
        remark = _COUNT.search(text) or remark
    has_remark = remark and _is_word(re.findall(r"i\.e|[A-Za-z]+", remark[0])[0], scope)
    is_aside = SETUP.fullmatch(text, start) or not EQUALS.search(text)
    if start and is_aside and (has_remark or _SUPPOSING.search(text, 0, start)):
        return PROSE  # "If gamma = 1 the sum diverges" sets nothing up, and claims nothing
    if _QUESTION.fullmatch(text):
        return PROSE
    clause = None if SETUP.fullmatch(text, start) else _CLAUSE.search(text, start)
    ends = (found.start() for found in (clause, remark if has_remark else None) if found)
    text = text[: min(ends, default=len(text))]
    return " " * start + re.sub(r"(?<!\.)[.,;:]\s*$", "", text[start:])
