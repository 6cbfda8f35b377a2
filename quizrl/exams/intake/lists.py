"""One student's own file: a line or a row for each part, such as `1a: 26`."""

import html
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime

from quizrl.errors import InputError
from quizrl.exams.intake.entries import Entry
from quizrl.exams.intake.labels import LABEL, as_part, read_label
from quizrl.exams.intake.uploads import TYPED_ONLINE
from quizrl.exams.progress import Progress
from quizrl.exams.roster import ID_HEADERS
from quizrl.exams.sheets import SheetFile, cleaned, fold
from quizrl.exams.times import read_times

CONTINUED = "|"  # begins a further line of one answer, whatever that line holds
_MOST_LINES = 10_000

_SIGN = r"(?P<sign>\s*(?:[-=]+>|→)|\s*[:=,;\t]|[.)](?![0-9])[:=]?|(?<=[)\]])|\s|$)"
_LABELLED = re.compile(rf"{LABEL}{_SIGN}(?P<text>.*)", re.IGNORECASE)
_LETTERED = re.compile(r"\(?(?P<letter>[a-z])(?:\)[:.]?|[:.](?=\s|$))(?P<text>.*)", re.IGNORECASE)
_MENTION = re.compile(r"(?<![\w.])Q?([0-9]{1,3})\(?([a-z])\b\)?(?=.*[^\W_])", re.IGNORECASE)
_NEXT = re.compile(r"[,;]?\s+(?=Q?[0-9]{1,3}\(?[a-z]\)?\s*[:)])", re.IGNORECASE)  # 1a: 6, 1b: 9
_DASH = re.compile(r"[-–—]\s+(?=\S)")
_ABOUT = re.compile(r"([^\W\d][\w -]{0,24}?)\s*[:=,;\t](.*)")
_LAYOUT = re.compile(r"^(?:[-*•#>]+\s+)?(?:\*\*(.{1,20}?)\*\*)?")
_FIELDS = {*ID_HEADERS, "name", "exam", "version", "saved"}


def read_list(
    file: SheetFile, labels: Collection[str], near: datetime, progress: Progress
) -> Entry:
    reader = _Reader(labels)
    for number, line in _lines(file, labels):
        if number > _MOST_LINES:
            raise InputError(f"{file.source} has more than {_MOST_LINES:,} lines.")
        is_run = _LABELLED.match(line.strip()) and "saved" not in reader.about
        for piece in _NEXT.split(line.strip()) if is_run else [line]:
            reader.take(number, piece)
    reader.finish()
    if not reader.answers:
        raise InputError(
            f"{file.source} holds no answers. It needs lines such as '1a: 26', or a "
            f"header row with the columns student, {', '.join(list(labels)[:3])} and so on."
        )
    for number, trouble in reader.troubles[:5]:
        progress.notice(f"{file.source}, line {number}: {trouble}")
    about = reader.about
    return Entry(
        file.source,
        [about[header] for header in ID_HEADERS if about.get(header)],
        about.get("name", ""),
        about.get("exam", ""),
        about.get("version", ""),
        read_times([about["saved"]], near)[0] if "saved" in about else None,
        {label: cleaned("\n".join(lines)) for label, lines in reader.answers.items()},
    )


def _lines(file: SheetFile, labels: Collection[str]) -> Iterator[tuple[int, str]]:
    """A sheet's rows as lines, if its first column names parts, and else the file's own lines."""
    grids = []
    for _, rows in file.grids() if not file.source.lower().endswith((".txt", ".md")) else ():
        with suppress(InputError):
            grid = list(rows)
            named = ((read_label(row[0], labels), row) for _, row in grid)
            count = sum(bool(x and not rest.strip(":.)") and row[1:]) for (x, rest), row in named)
            grids += [(count, grid)] if count else []
    if grids:
        for number, (first, *rest) in max(grids, key=lambda found: found[0])[1]:
            top, *more = "; ".join(filter(None, rest)).splitlines() or [""]
            yield from ((number, x) for x in ("", f"{first.rstrip(':')}: {top}"))
            yield from ((number, f"{CONTINUED} {line}") for line in more)
        return
    text = file.text
    if file.source.endswith(TYPED_ONLINE):
        text = re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br[^<>]*>|</(p|div|li)>", "\n", text))
        text = html.unescape(text)
    yield from enumerate(text.splitlines(), start=1)


class _Reader:
    def __init__(self, labels: Collection[str]) -> None:
        self.labels = labels
        self.about: dict[str, str] = {}
        self.answers: dict[str, list[str]] = {}
        self.troubles: list[tuple[int, str]] = []
        self.strays: dict[str, str] = {}  # prose that names a part, for a person to read
        self.unsigned: list[str] = []  # the parts with only a space after their label
        self.question = ""  # the number that a line such as `(b) 26` belongs to
        self.open: list[str] | None = None  # the answer that a line with no label continues

    def take(self, number: int, typed: str) -> None:
        line = _LAYOUT.sub(r"\1", cleaned(typed).strip("`"))
        found, about = _LABELLED.fullmatch(line), _ABOUT.fullmatch(line)
        lettered = _LETTERED.fullmatch(line)
        if line.startswith(CONTINUED) and self.open is not None and typed[1:2] in " ":
            self.open.append(line[1:].strip())
        elif not line:
            self.open = self.open if self.open == [""] else None
        elif found and self._is_label(found):
            self._labelled(number, found)
        elif lettered and (label := self.question + lettered["letter"].lower()) in self.labels:
            self._begin(number, label, lettered["text"])
        elif about and fold(about[1]) in _FIELDS:
            self.about[fold(about[1])], self.open = about[2].strip(" ,;\t"), None
        elif self.open is not None:
            self.open.append(cleaned(typed))
        elif self.answers or self._mentioned(line):
            self.troubles.append((number, f"'{line[:40]}' follows no part's label."))
            self.strays |= {(x[1] + x[2]).lower(): line for x in self._mentioned(line)}

    def finish(self) -> None:
        """In `1a - 18` the dash is no minus if every line has one, and is else unclear."""
        dashed = [x for x in self.unsigned if _DASH.match(self.answers[x][0])]
        for lines in (self.answers[label] for label in set(dashed)):
            is_layout = len(dashed) == len(self.unsigned)
            lines[0] = lines[0][1:] if is_layout else f"{lines[0]} (a dash, or a minus?)"
        for label, line in self.strays.items() if self.answers else ():
            self.answers.setdefault(label, [line])

    def _is_label(self, found: re.Match[str]) -> bool:
        """`26`, `2 + 3` and `2x + 1` go on with an answer."""
        is_plain = found[0][0].isdigit() and not found["sign"].strip(" =,;")
        label = found["number"] + (found["letter"] or "").lower()
        if not found["letter"] and self.open == [""] and found[0][0].isdigit():
            return found["sign"].strip() == ":"
        return (
            not is_plain
            or (label in self.labels and label not in self.answers)
            or (label in self.labels and self.open is None)
        )

    def _labelled(self, number: int, found: re.Match[str]) -> None:
        self.question, self.open = found["number"], None
        label, text = self.question + (found["letter"] or "").lower(), found["text"].strip()
        if not found["letter"] and (lettered := _LETTERED.fullmatch(text)) and lettered["text"]:
            label, text = label + lettered["letter"].lower(), lettered["text"]
        if part := as_part(label, self.labels):
            self._begin(number, part, text)
            self.unsigned += [part] * bool(text and not found["sign"].strip())
        elif found["letter"] or (text and not text[0].isalpha()):
            self.troubles.append((number, f"{label} is no part of this exam."))

    def _begin(self, number: int, label: str, text: str) -> None:
        if any(self.answers.get(label, ())):
            self.troubles.append((number, f"{label} is answered twice. The later counts."))
        self.answers[label] = self.open = [text.strip()]

    def _mentioned(self, line: str) -> list[re.Match[str]]:
        """The labels in a line that have something after them."""
        return [x for x in _MENTION.finditer(line) if x[1].lower() + x[2].lower() in self.labels]
