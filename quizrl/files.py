"""Users' files: text in any encoding, and YAML that keeps its spelling and its line numbers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import chardet
import yaml

from quizrl.errors import InputError

MAX_BYTES = 50_000_000
MAX_YAML_BYTES = 2_000_000
MAX_YAML_NODES = 500_000
MAX_YAML_DEPTH = 20

Place: TypeAlias = tuple[str | int, ...]

# What editors and spreadsheets save. A short text says too little for a guess among all there are.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp1254", "gb18030")


def decode(data: bytes, source: str) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise InputError(f"{source} is not a text file. Save it as plain text or CSV, in UTF-8.")
    return data.decode(found, errors="replace")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 1_000_000} MB.")
    return decode(data, str(path))


@dataclass
class Document:
    """YAML as dicts, lists and strings. No scalar is converted, so `no` and `01` stay names."""

    data: Any
    source: str
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, message: str) -> InputError:
        """An error that names the line of the item at this place, or of what holds it."""
        holders = (place[:size] for size in range(len(place), -1, -1))
        line = next((self.lines[holder] for holder in holders if holder in self.lines), None)
        return InputError(f"{self.source}{f', line {line}' if line else ''}: {message}")


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path, MAX_YAML_BYTES), str(path))


def parse_yaml(text: str, source: str) -> Document:
    document = Document({}, source)
    try:
        root = yaml.compose(text.expandtabs(2).replace("\xa0", " "), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        remedy = "Check the indentation and brackets, and quote text that holds a colon."
        raise InputError(f"{source}, line {line}: {error.problem}. {remedy}") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{source} cannot be read as YAML.") from None
    if root is not None:
        document.lines[()] = root.start_mark.line + 1
        document.data = _plain(root, (), document)
    return document


def _plain(node: yaml.Node, place: Place, document: Document) -> Any:
    if len(place) > MAX_YAML_DEPTH or len(document.lines) > MAX_YAML_NODES:
        raise document.error(place, "this is nested too deeply, or repeated too often.")
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.SequenceNode):
        document.lines |= {(*place, i): n.start_mark.line + 1 for i, n in enumerate(node.value)}
        return [_plain(item, (*place, i), document) for i, item in enumerate(node.value)]
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise document.error(place, "a key must be a plain name. Put it in quotes.")
        inner = (*place, key.value)
        document.lines[inner] = key.start_mark.line + 1
        if key.value in mapping:
            raise document.error(inner, f"'{key.value}' is given twice. Keep one of them.")
        mapping[key.value] = _plain(value, inner, document)
    return mapping


def bundled(name: str) -> Path:
    """`problems` or `templates`: inside the installed package, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one move, so that it is never left half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding="utf-8", newline="")
    draft.replace(path)
