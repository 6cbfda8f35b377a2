"""The `givens` of a question in YAML: those that are drawn, those that are derived, and letters."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from quizrl.bank import givens
from quizrl.bank.authored.formulas import Formula, errors_at, require_short
from quizrl.bank.authored.names import Names, read_name
from quizrl.bank.authored.ranges import is_range, read_set
from quizrl.bank.authored.sequences import MAX_COUNT, Labels, Numbers, Table, counted, entry_name
from quizrl.bank.authored.spots import Spot
from quizrl.bank.draws import Draws
from quizrl.bank.family import Family, Given
from quizrl.errors import InputError, unknown
from quizrl.notation import inputs
from quizrl.notation.domains import read_domain
from quizrl.notation.names import canonical
from quizrl.notation.tree import Name, Rational, valued
from quizrl.worksheet.sheet import reduced

MAX_GIVENS = 50
MAX_OPTIONS = 1000  # in one list
MAX_ROWS = 12

_EXAMPLE = "{gamma: [0.5, 0.9], r: 2..40}"
_DASHED = re.compile(r"(-?[0-9]*\.?[0-9]+%?) ?[-–—] ?([0-9]*\.?[0-9]+%?)")
_RESERVED = {*dir(Family), *Family.__annotations__, "values", "fixed", "folder", "shuffle"}
_RESERVED |= {"drawn", "conditions", "script", "pick", "unmet", "run"}  # those of `OwnFamily`
_SEQUENCE = {
    "count": lambda data: inputs.read_whole(data, 1, MAX_COUNT),
    **dict.fromkeys(("for", "rows"), inputs.read_strings),
    "from": None,
    "distinct": inputs.read_flag,
    "first": lambda data: inputs.read_whole(data, 0, 1000),
}


class Source(NamedTuple):
    """Givens that are drawn together."""

    names: tuple[str, ...]
    pick: Callable[[Draws, Mapping[str, Any]], Mapping[str, Any]]  # knowing those that are fixed
    size: int


@dataclass
class DrawnGivens:
    declared: dict[str, Given[Any]] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    derived: dict[str, Formula] = field(default_factory=dict)
    letters: dict[str, str] = field(default_factory=dict)  # with their domains
    signs: dict[str, str] = field(default_factory=dict)  # / or %, for those written with one
    labels: dict[str, Labels] = field(default_factory=dict)  # of each sequence
    tables: dict[str, Labels] = field(default_factory=dict)  # the rows of each, which are givens
    taken: set[str] = field(default_factory=set)  # every name, in its canonical spelling

    @classmethod
    def read(cls, table: Spot) -> "DrawnGivens":
        made = cls()
        for typed, spot in table.named(_EXAMPLE, MAX_GIVENS):
            made._add(typed, spot)
        return made

    @property
    def size(self) -> int:
        """How many ways there are to draw them."""
        return math.prod(source.size for source in self.sources)

    def names(self, family: Family) -> Names:
        names = Names()
        for name in self.declared:
            if isinstance(value := getattr(family, name), tuple):
                names.add(name, Numbers.of(name, value, self.labels[name]))
            else:
                names.add(name, (value,) if isinstance(value, str) else valued(name, value))
        for name, labels in self.tables.items():
            rows = {label: names[entry_name(name, label)] for label in labels}
            names.add(name, Table({k: x for k, x in rows.items() if isinstance(x, Numbers)}))
        for name in self.letters:
            names.add(name, Name(name))
        names.domains = self.letters
        for name, formula in self.derived.items():
            names.defer(name, partial(self._derive, name, names), formula.spot)
        return names

    def _derive(self, name: str, names: Names) -> Name | Numbers:
        formula = self.derived[name]
        with errors_at(formula.spot, name):
            labels = formula.labels(names)
            values = list(map(reduced, formula.values(names, labels)))
            for value in values:
                require_short(value)
        if not labels:
            return Name(name, values[0])
        with formula.spot.at(f"{name}: "):
            for label in labels:
                names.require_unused(entry_name(name, label))
        return Numbers.of(name, values, labels)

    def _note_sign(self, name: str, written: Any) -> None:
        if sign := next((x for x in "%/" if x in inputs.as_text(written)), ""):
            self.signs[name] = sign

    def _add(self, typed: str, spot: Spot) -> None:
        data = spot.data
        if isinstance(data, list) and data and isinstance(data[0], dict):
            return self._add_rows(spot)
        name = self._claim(typed, spot)
        _require_plain_numbers(name, spot["from"] if isinstance(data, dict) else spot)
        if isinstance(data, dict) and "letter" in data:
            domain = spot.settings({"letter": inputs.read_string})["letter"]
            with spot.at(f"{name}: "):
                read_domain(domain)
            self.letters[name] = domain
        elif isinstance(data, dict) and "rows" in data:
            labels = spot.settings(_SEQUENCE)["rows"]
            for row in self._declare_table(name, spot, tuple(labels)):
                self._add_sequence(row, spot)
        elif isinstance(data, dict):
            self._add_sequence(name, spot)
        elif _depth(data) > 2:
            self._add_matrices(name, spot)
        elif isinstance(data, str) and not (is_range(data) or _is_number(data)):
            self.derived[name] = Formula(spot, name)
        else:
            self._add_list(name, spot)
        return None

    def _claim(self, typed: str, spot: Spot) -> str:
        name = read_name(typed, spot)
        if canonical(name) in self.taken:
            raise spot.error(f"there are two givens named {name}. Rename one.")
        if name in _RESERVED:
            raise spot.error(f"a given cannot be named {name}. Try {name}_1.")
        self.taken.add(canonical(name))
        return name

    def _add_list(self, name: str, spot: Spot) -> None:
        """Numbers and ranges are not listed one by one, since a range may be long."""
        options = [item.data for item in spot.listed(MAX_OPTIONS)]
        if options and all(isinstance(x, str) and (_is_number(x) or _is_span(x)) for x in options):
            with spot.at(f"{name}: "):
                numbers = read_set(options)
            only = options[0] if numbers.size == 1 and not is_range(options[0]) else None
            self.declared[name] = givens.number(f"such as {', '.join(options[:3])}", default=only)
            self._note_sign(name, options)
            pick = numbers.pick
            self.sources.append(Source((name,), lambda draws, _: {name: pick(draws)}, numbers.size))
        else:
            self._add_choice([{name: x} for x in self._column(name, spot, options)])

    def _declare_table(self, name: str, spot: Spot, labels: Labels) -> list[str]:
        """The names of its rows."""
        if not 0 < len(labels) <= MAX_ROWS:
            raise spot.error(f"{name}: a table has 1 to {MAX_ROWS} rows.")
        self.tables[name] = labels
        return [self._claim(entry_name(name, label), spot) for label in labels]

    def _add_matrices(self, name: str, spot: Spot) -> None:
        matrices = [matrix.data for matrix in spot.listed(MAX_OPTIONS)]
        rows = self._declare_table(name, spot, counted(len(matrices[0])))
        if any(_depth(x) != 2 or len(x) != len(rows) for x in matrices):
            raise spot.error(f"{name}: each matrix needs {len(rows)} rows of numbers.")
        self._add_columns(rows, spot, matrices)
        if len({self.labels[row] for row in rows}) > 1:
            raise spot.error(f"{name}: give each row as many numbers as the first.")

    def _add_columns(self, names: list[str], spot: Spot, rows: list[list[Any]]) -> None:
        """Givens that are drawn together, as one of these rows."""
        columns = [self._column(x, spot, [row[i] for row in rows]) for i, x in enumerate(names)]
        self._add_choice([dict(zip(names, x, strict=True)) for x in zip(*columns, strict=True)])

    def _add_rows(self, table: Spot) -> None:
        rows = table.listed(MAX_OPTIONS)
        heads = [head for head, _ in rows[0].named("{name: press, cost: 3}", MAX_GIVENS)]
        for row in rows:
            if not heads or not isinstance(row.data, dict) or set(row.data) != set(heads):
                raise row.error(f"every row needs the names of the first: {', '.join(heads)}.")
        names = [self._claim(head, rows[0]) for head in heads]
        self._add_columns(names, table, [[row.data[head] for head in heads] for row in rows])

    def _add_choice(self, rows: list[dict[str, Any]]) -> None:
        def pick(draws: Draws, fixed: Mapping[str, Any]) -> Mapping[str, Any]:
            fitting = [row for row in rows if all(fixed.get(k, x) == x for k, x in row.items())]
            return draws.choice(fitting or rows)

        self.sources.append(Source(tuple(rows[0]), pick, len(rows)))

    def _column(self, name: str, spot: Spot, cells: list[Any]) -> list[Any]:
        """Declare a given that is one of these numbers, words or sequences, and read them."""
        if not cells:
            raise spot.error(f"{name}: list what it may be, as in [0.5, 0.9] or 2..40.")
        if all(isinstance(cell, list) for cell in cells):
            given: Given[Any] = self._declare_sequence(name, spot, counted(len(cells[0])))
        elif not all(isinstance(cell, str) and cell for cell in cells):
            raise spot.error(f"{name}: list numbers, words, sequences or rows, all of one sort.")
        elif all(map(_is_number, cells)):
            given = givens.number(f"such as {', '.join(cells[:3])}")
        elif any(map(_is_number, cells)):
            word = next(cell for cell in cells if not _is_number(cell))
            raise spot.error(f"{name}: '{word[:40]}' is not a number, as the others are.")
        else:
            words = list(dict.fromkeys(cells))
            given = replace(givens.option("a word", words), read=partial(_read_word, words))
        self.declared[name] = given
        with spot.at(f"{name}: "):
            self._note_sign(name, cells)
            return [given.read(cell, None) for cell in cells]

    def _add_sequence(self, name: str, spot: Spot) -> None:
        found = spot.settings({**_SEQUENCE, "letter": None})
        if ("count" in found) == ("for" in found) or not found.get("from"):
            remedy = "{count: 4, from: -3..9} or {for: [A, B], from: 0..9} for a sequence"
            raise spot.error(f"{name}: write {remedy}, or {{letter: '[0,1)'}} for a letter.")
        labels = tuple(found.get("for", counted(found.get("count", 0), found.get("first", 1))))
        options, count = spot["from"].listed(MAX_OPTIONS), len(labels)
        with spot["from"].at(f"{name}: "):
            numbers = read_set([inputs.read_string(option.data) for option in options])
        is_distinct = found.get("distinct", False)
        if is_distinct and numbers.size < count:
            raise spot.error(f"{name}: {count} distinct entries need at least {count} values.")

        def pick(draws: Draws, _: object) -> Mapping[str, Any]:
            entries: list[Rational] = []
            for _attempt in range(MAX_OPTIONS * count):
                entry = numbers.pick(draws)
                entries += [] if is_distinct and entry in entries else [entry]
                if len(entries) == count:
                    return {name: tuple(entries)}
            raise spot.error(f"{name}: there are too few different values to draw from.")

        self.declared[name] = self._declare_sequence(name, spot, labels)
        self._note_sign(name, found["from"])
        self.sources.append(Source((name,), pick, numbers.size**count))

    def _declare_sequence(self, name: str, spot: Spot, labels: Labels) -> Given[Any]:
        if not 0 < (count := len(labels)) <= MAX_COUNT:
            raise spot.error(f"{name}: a sequence has 1 to {MAX_COUNT} entries.")

        def read(data: Any) -> tuple[Rational, ...]:
            if len(numbers := inputs.read_numbers(data)) != count:
                raise InputError(f"give {count} numbers")
            return numbers

        for label in labels:
            self._claim(entry_name(name, label), spot)
        self.labels[name] = labels
        return givens.of(f"{count} numbers", read)


def _require_plain_numbers(name: str, spot: Spot) -> None:
    """Refuse `2-40`, which would be -38, and `[0,5, 0,8]`, which would be four numbers."""
    items = spot.listed(MAX_OPTIONS)
    for item in items:
        if isinstance(item.data, str) and (found := _DASHED.fullmatch(item.data)):
            raise item.error(f"{name}: write a range with two dots, as in {found[1]}..{found[2]}.")
    if len({item.place in spot.document.unspaced for item in items[1:]}) > 1:
        remedy = "Write 0.5 and 1000, and put a space after each comma of the list."
        raise spot.error(f"{name}: every comma parts two numbers here. {remedy}")


def _depth(data: Any) -> int:
    """How many lists its first number is in."""
    return 1 + _depth(data[0]) if isinstance(data, list) and data else 0


def _is_number(text: str) -> bool:
    try:
        inputs.read_number(text)
    except InputError:
        return False
    return True


def _begins_as_number(text: str) -> bool:
    return bool(re.match(r"\s*[-−+]?\.?[0-9]", text))


def _is_span(text: str) -> bool:
    """`2..9` is a range, and `back to start` is a word."""
    return is_range(text) and (_begins_as_number(text) or ".." in text.strip("."))


def _read_word(words: list[str], data: Any, _: object) -> str:
    typed = inputs.as_text(data)
    if found := [x for x in words if x == typed] or [
        x for x in words if x.lower() == typed.lower()
    ]:
        return found[0]
    raise unknown("option", typed, words)
