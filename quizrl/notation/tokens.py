"""Text to tokens. Every token keeps its place in the text as typed."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from flint import fmpq, fmpz

from quizrl.errors import InputError
from quizrl.notation.decimals import TEN
from quizrl.notation.names import Scope
from quizrl.notation.tree import Expr, Name, Num, Op
from quizrl.notation.vocabulary import CONSTANTS, FUNCTIONS, LATEX_ONLY, SIGNS

MAX_LENGTH = 2000
MAX_EXPONENT = 100_000
CLOSING = {"(": ")", "[": "]", "{": "}"}
_NESTING = dict.fromkeys(CLOSING, 1) | dict.fromkeys(CLOSING.values(), -1)


class Unreadable(InputError):
    """Text that is not mathematics as we know it. `at` is the offset of the trouble."""

    def __init__(self, message: str, at: int = 0) -> None:
        super().__init__(message)
        self.at = at


class Token(NamedTuple):
    kind: str  # number, fraction, name, unknown, function, stray, or the sign itself
    text: str
    start: int
    end: int
    node: Expr | None = None

    @property
    def nesting(self) -> int:
        """1 for an opening bracket, -1 for a closing one, and otherwise 0."""
        return _NESTING.get(self.kind, 0)


def never_closed(opening: Token) -> Unreadable:
    return Unreadable(f"this '{opening.text}' is never closed", opening.start)


_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵗᵀᴺᵈˣᵐ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₌ₖᵢₙₜ"
_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_LOOKALIKES = (
    dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", " ")
    | dict(zip("∕⁄∗⋆。、【】′’ɣɛ∣", "//**.,[]''γε|", strict=True))
    | {kept: kept for kept in _RAISED + _LOWERED + _VULGAR}
)
_NOISE = re.compile(
    r"\\(?:text|textrm|mathrm|mathit|mathbf|mathcal|operatorname)\s*\{([^{}]*)\}"
    r"|\\(?:left|right|[bB]igg?[lr]?|displaystyle|boxed|limits|q?quad)(?![a-zA-Z])"
    r"|(?<!\\)\\[,;:! ()\[\]]|[$`]|\{\}(?=[_^])|\b(?:np|numpy|math|sp|sympy|scipy|special)\."
)
_MAY_BE_NOISE = re.compile(r"[\\$`{]|[a-z]\.")
_LETTER = rf"[^\W\d_{_RAISED}{_LOWERED}{_VULGAR}ΣΠ]"
_SYMBOLS = sorted((sign for sign in SIGNS | FUNCTIONS | CONSTANTS if not sign.isascii()
                   or not sign[0].isalpha()), key=len, reverse=True)  # fmt: skip
_TOKEN = re.compile(
    r"\s*(?:(?P<recurring>[0-9]*\.[0-9]*\\(?:overline|bar)\{[0-9]+\}|[0-9]+\.\([0-9]+\))"
    r"|(?P<grouped>[1-9][0-9]{0,2}(?:['_][0-9]{3})+(?:\.[0-9]+)?(?![0-9]))"
    r"|(?P<number>[0-9]*\.[0-9]+(?:\.\.\.|\.\.(?![0-9])|…|\\l?dots)"
    r"|(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    rf"|(?P<word>\\?{_LETTER}+)|(?P<raised>[{_RAISED}]+)|(?P<vulgar>[{_VULGAR}])"
    rf"|(?P<lowered>[{_LOWERED}]+)|(?P<sign>\.{{2,}}|{'|'.join(map(re.escape, _SYMBOLS))}|\S))"
)
_DECORATED = re.compile(
    rf"(\\?{_LETTER}+)"
    rf"((?:'?_\s*(?:\{{[^{{}}]*\}}|\\?{_LETTER}+[0-9]*|[0-9]+(?::[0-9]+)?|\*)"
    rf"|'?[0-9]+|'?[{_LOWERED}]+)*)"
    r"((?:\^\s*(?:\{\s*(?:\*|\\?pi|π|\\star|\\ast)\s*\}|\*|\\?pi|π|\\star|\\ast)"
    r"|\*(?=[(\[]|\s*(?:[,)=+]|$))|'+)?)"
    r"((?:\s*[(\[][^()\[\]=+*/^]{1,80}[)\]])?)"
)
_SERIES = re.compile("[sS]um|[pP]rod|[∑Σ∏Π]")
_SUM_INDEX = re.compile(
    r"(?:sum|prod|[∑Σ∏Π])\s*(?:\^\S+?)?_\s*[{(]?\s*([a-z])\s*=|,\s*\(?\s*([a-z])\s*[,=]",
    re.IGNORECASE,
)
_TRAILING_DOTS = re.compile(r"\.{2,}|…|\\l?dots")
_LARGE_EXPONENT = re.compile(r"[0-9.][eE][+-]?([0-9]{3,})")
_LONGEST_PIECE = 12
_LONGEST_RUN = 24  # letters that may be a product of names


@lru_cache(maxsize=1024)
def _fold_character(character: str) -> str:
    plain = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def clean(text: str) -> str:
    """Plain characters for look-alikes and blanks for LaTeX's layout, at the same offsets."""
    if not text.isascii():
        text = "".join(map(_fold_character, text))
    if text.isascii() and not _MAY_BE_NOISE.search(text):
        return text
    if "{,}" in text:  # LaTeX's comma within a number
        text = re.sub(r"(?<![0-9])[0-9]+(?:\{,\}[0-9]+)+", _without_braces, text)
    return _NOISE.sub(lambda noise: (noise[1] or "").rjust(len(noise[0])), text)


def _without_braces(number: re.Match[str]) -> str:
    return number[0].replace("{,}", ",").rjust(len(number[0]))


def overwrite(pattern: re.Pattern[str], sign: str, text: str) -> str:
    """The text with a sign, padded with blanks, in place of each match."""
    return pattern.sub(lambda found: sign.ljust(len(found[0])), text)


def tokenize(text: str, scope: Scope) -> list[Token]:
    """The tokens of a text. What is not understood becomes a token that the parser refuses."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"this is longer than {MAX_LENGTH:,} characters")
    text = clean(text)
    if sum(map(int, _LARGE_EXPONENT.findall(text))) > 2 * MAX_EXPONENT:
        raise Unreadable(f"the numbers in this go beyond 10^{MAX_EXPONENT}")
    if _SERIES.search(text):
        indices = [Name(a or b) for a, b in _SUM_INDEX.findall(text)]
        scope = scope.with_names(indices)
    return scan(text, partial(_words, scope=scope))


def scan(
    text: str, words: Callable[[str, int], list[Token]], position: int = 0, end: int | None = None
) -> list[Token]:
    """The tokens of a clean text, or of part of it. `words` reads the letters at an offset."""
    tokens: list[Token] = []
    end = len(text) if end is None else end
    while position < end and (found := _TOKEN.match(text, position, end)):
        group = found.lastgroup
        assert group
        piece, (start, position) = found[group], found.span(group)
        if group == "sign" and piece != "!" and piece in SIGNS:
            tokens.append(Token(SIGNS[piece], piece, start, position))
        elif group == "number":
            digits = piece if piece[-1].isdigit() else _TRAILING_DOTS.sub("", piece)
            tokens.append(Token("number", digits, start, position, numeral(digits, start)))
        elif group == "grouped":
            tokens.append(
                Token("number", piece, start, position, numeral(re.sub("['_]", "", piece)))
            )
        elif group == "recurring":
            tokens.append(Token("fraction", piece, start, position, _recurring(piece)))
        elif group == "word":
            tokens += words(text, start)
            position = tokens[-1].end
        elif piece == "!" and text.startswith("=", position) and not _is_factorial(tokens, start):
            position += 1
            tokens.append(Token("!=", "!=", start, position))
        elif group == "sign":
            tokens.append(known(piece, start, position) or Token("stray", piece, start, position))
        elif group == "vulgar":
            top, bottom = unicodedata.normalize("NFKC", piece).split("⁄")
            tokens.append(Token("fraction", piece, start, position, numeral(top) / numeral(bottom)))
        else:
            plain = unicodedata.normalize("NFKC", piece).replace("−", "-")
            inner = scan(f"{'^' if group == 'raised' else '_'}({plain})", words)
            tokens += [token._replace(start=start, end=position) for token in inner]
    return tokens


def _is_factorial(before: list[Token], at: int) -> bool:
    """`5!=120` has a factorial, and `G != 14` does not."""
    return bool(before) and before[-1].end == at and before[-1].kind in ("number", ")")


def numeral(text: str, at: int = 0) -> Num:
    """The exact value of `12`, `0.50` or `4.1e-9`, with the place of its last digit."""
    if text.isdigit():
        return Num(fmpq(int(text)))
    mantissa, _, written = text.lower().partition("e")
    if abs(exponent := int(written or 0)) > MAX_EXPONENT:
        raise Unreadable(f"this number is beyond 10^{MAX_EXPONENT}", at)
    whole, _, fraction = mantissa.partition(".")
    unit = TEN ** (exponent - len(fraction))
    return Num(fmpz(whole + fraction) * unit, unit)


def _recurring(text: str) -> Num:
    """`0.1\\overline{6}` or `0.(3)`."""
    whole, fixed, block = re.split(r"[^0-9]+", text.replace(".", ".0", 1))[:3]
    tail = fmpq(fmpz(block), 10 ** len(block) - 1)
    return Num(fmpz(whole or "0") + (fmpz(fixed) + tail) / 10 ** (len(fixed) - 1))


def known(word: str, start: int, end: int) -> Token | None:
    """The token of a sign, function or constant."""
    bare = word.removeprefix("\\") if word[-1].isalnum() else word
    if word.lower() in LATEX_ONLY:
        return None
    if sign := SIGNS.get(bare) or (len(bare) > 1 and SIGNS.get(bare.lower())):
        return Token(sign, word, start, end)
    if function := FUNCTIONS.get(bare) or FUNCTIONS.get(bare.lower()):
        return Token("function", word, start, end, Op(function))
    if constant := CONSTANTS.get(bare):
        return Token("name", word, start, end, Op(constant))
    return None


def _words(text: str, start: int, scope: Scope) -> list[Token]:
    """A run of letters as one name, as a product of names (`γG1`), or as unknown."""
    whole = _DECORATED.match(text, start)
    assert whole
    if (letters := whole[1]) == whole[0] and (name := scope.names.get(letters)):
        return [Token("name", letters, start, whole.end(), name)]
    tokens: list[Token] = []
    position = start
    while position < whole.end(1):
        token = _word(text, position, scope, may_split=len(letters) <= _LONGEST_RUN)
        if token is None:
            end = whole.end(3) if whole[4][:1].isspace() else whole.end()
            return [Token("unknown", text[start:end], start, end)]
        tokens.append(token)
        position = token.end
    return tokens


def _word(text: str, start: int, scope: Scope, may_split: bool) -> Token | None:
    """The longest declared name, function or constant that starts here."""
    found = _DECORATED.match(text, start)
    assert found
    letters, subscript, head_end = found[1], found[2], found.end(1)
    if scope.names:
        for end in dict.fromkeys((found.end(4), found.end(3), found.end(2))):
            # The star of c*(1 + x) is a sign, and those of max(v1*, v2*) are not.
            has_star = found[3] == "*" and end == found.end(3)
            is_product = has_star and text[end:].lstrip()[:1] not in ("", *",)=+")
            if not is_product and (name := scope.find(text[start:end])):
                return Token("name", text[start:end], start, end, name)
    if subscript and (token := known(letters + subscript, start, found.end(2))):
        return token
    before, after = text[:start].rstrip()[-1:], text[head_end:].lstrip()[:1]
    is_infix = letters == "choose" and (before.isalnum() or before == ")")
    if letters in ("C", "B", "choose", "nCr") and after == "(" and not is_infix:
        function = Op("B" if letters == "B" else "binomial")
        return Token("function", letters, start, head_end, function)
    if letters in ("C", "nCr") or (letters[0] == "C" and scope.find(letters[1:])):  # 5C2, NCk
        return Token("C", "C", start, head_end if letters == "nCr" else start + 1)
    if text.endswith(("frac ", "binom "), 0, start) and (
        name := scope.find(letters[0])
    ):  # \frac x3
        return Token("name", letters[0], start, start + 1, name)
    if letters in ("x", "X") and before.isdigit() and after.isdigit():
        return Token("*", letters, start, head_end)
    if (token := known(letters, start, head_end)) and not (subscript and token.kind == "name"):
        return token
    if may_split and letters[0] != "\\":
        for end in range(min(head_end - 1, start + _LONGEST_PIECE), start, -1):
            if name := scope.find(text[start:end]):
                return Token("name", text[start:end], start, end, name)
            if (token := known(text[start:end], start, end)) and token.node:
                return token
    return None


def split(tokens: list[Token], kinds: tuple[str, ...]) -> tuple[list[list[Token]], list[Token]]:
    """The runs of tokens between separators of these kinds outside brackets, and the separators."""
    pieces, separators = [], []
    depth = start = 0
    for index, token in enumerate(tokens):
        if (kind := token.kind) in _NESTING:
            depth += _NESTING[kind]
        if depth == 0 and kind in kinds:
            pieces.append(tokens[start:index])
            separators.append(token)
            start = index + 1
    return [*pieces, tokens[start:]], separators


def closing(tokens: list[Token], start: int) -> int | None:
    """Where the bracket that opens here closes, if it does."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += _NESTING.get(tokens[index].kind, 0)
        if depth == 0:
            return index
    return None
