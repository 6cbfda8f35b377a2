"""A blueprint and its files, as staff send them from a browser.

An upload holds no Python, and can name no file outside itself. Its files are kept with its
assignment, so that another can be made from them.
"""

import re
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

import yaml

from quizrl.bank import catalog
from quizrl.course import assignments
from quizrl.course.folder import Course
from quizrl.course.records import Assignment
from quizrl.errors import InputError, unknown
from quizrl.exams import blueprint
from quizrl.exams.draft_folders import clear_drafts, drafted
from quizrl.exams.intake.uploads import is_litter
from quizrl.files import MAX_YAML_BYTES, confined, decode, parse_yaml, write_whole

MAX_UPLOAD_BYTES = 20_000_000  # as it is sent, and once it is unpacked
MAX_FILES = 500

_NAME = PurePosixPath("blueprint.yaml")  # of one that is typed
_SOURCE = "source.zip"  # in an assignment's folder
_UNFINISHED = ".uploads"  # in the course's folder: those that had a fault, until it is mended
_KEPT_SECONDS = 24 * 3600
_QUESTIONS = re.compile(r"""^[ \t{]*["']?questions["']?[ \t]*:""", re.MULTILINE)
_TOO_MUCH = f"an upload has at most {MAX_FILES} files, and {MAX_UPLOAD_BYTES // 10**6} MB in all."


@dataclass(frozen=True)
class Upload:
    files: Mapping[PurePosixPath, bytes]
    main: PurePosixPath = _NAME  # the blueprint

    def __post_init__(self) -> None:
        if len(self.files) > MAX_FILES or sum(map(len, self.files.values())) > MAX_UPLOAD_BYTES:
            raise InputError(_TOO_MUCH)
        if len(self.files.get(self.main, b"")) > MAX_YAML_BYTES:
            raise InputError(f"{self.main} is larger than {MAX_YAML_BYTES // 10**6} MB.")

    @property
    def text(self) -> str:
        data = self.files.get(self.main, b"")
        return decode(data, str(self.main)) if data.strip() else ""

    def with_text(self, text: str) -> "Upload":
        return replace(self, files={**self.files, self.main: text.encode("utf-8-sig", "replace")})

    def with_files(self, sent: Iterable[tuple[str, bytes]]) -> "Upload":
        """A blueprint among them takes the place of this one. Other files go beside it."""
        new = dict(Upload(dict(_unpacked(sent))).files)
        if not (main := _blueprint_among(new, is_needed=not self.text)):
            beside = {self.main.parent / path: data for path, data in new.items()}
            return replace(self, files={**self.files, **beside})
        is_same_folder = main.parent == self.main.parent
        kept = {path: x for path, x in self.files.items() if path != self.main and is_same_folder}
        return Upload(kept | new, main)

    def zipped(self) -> bytes:
        """The blueprint is its first file."""
        with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for path in sorted(self.files, key=lambda path: path != self.main):
                archive.writestr(str(path), self.files[path])
        return packed.getvalue()


def of_families(ids: Sequence[str]) -> Upload:
    """A question of each family, with a point for each minute that it takes."""
    if not ids:
        raise InputError("tick at least one question.")
    questions = [{"family": x, "points": catalog.load(x).minutes} for x in ids]
    return Upload({}).with_text(yaml.safe_dump({"questions": questions}, sort_keys=False))


def of_shipped(name: str) -> Upload:
    if name not in (shipped := blueprint.shipped()):
        raise unknown("exam", name, shipped)
    return Upload({_NAME: shipped[name].read_bytes()})


def assign(course: Course, upload: Upload, is_exam: bool, title: str = "") -> Assignment:
    """Add it, hidden from the students. A `title` replaces the blueprint's."""
    if not upload.text:
        raise InputError("choose a blueprint's file, or type one.")
    document = parse_yaml(upload.text, str(upload.main))
    if title and isinstance(document.data, dict):
        document.data["title"] = title
    clear_drafts(place := course.folder / _UNFINISHED / "new")
    with drafted(place) as folder, confined(folder):
        _write(upload, folder)
        source = blueprint.BlueprintSource(document, folder / upload.main.parent, is_own=True)
        try:
            added = assignments.assign(course, source, is_exam, is_hidden=True)
        except InputError as error:
            raise type(error)(str(error).replace(str(folder / "_")[:-1], "")) from None
    write_whole(course.exam_folder(added.number) / _SOURCE, upload.zipped())
    return added


def keep_unfinished(course: Course, upload: Upload) -> str:
    """Keep it for a day, since a browser cannot send the same files again. Gives its token."""
    folder, token = course.folder / _UNFINISHED, secrets.token_hex(16)
    for old in folder.glob("*.zip"):
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                old.unlink()
    write_whole(folder / f"{token}.zip", upload.zipped())
    return token


def kept(course: Course, token: str) -> Upload | None:
    """The unfinished upload with this token, or that of the assignment whose number it is."""
    if re.fullmatch("[0-9a-f]{32}", token):
        path = course.folder / _UNFINISHED / f"{token}.zip"
    elif re.fullmatch("[0-9]{1,9}", token):
        path = source_file(course, int(token))
    else:
        return None
    if not path.is_file():
        return None
    files = dict(_members(path.name, path.read_bytes()))
    return Upload(files, next(iter(files), _NAME))


def source_file(course: Course, assignment: int) -> Path:
    """The zip that it was made from. One that was set from the command line has none."""
    return course.exam_folder(assignment) / _SOURCE


def _unpacked(sent: Iterable[tuple[str, bytes]]) -> Iterator[tuple[PurePosixPath, bytes]]:
    size = 0
    for name, data in sent:
        is_zip = name.lower().endswith(".zip")
        for path, its in _members(name, data) if is_zip else [(_inside(name), data)]:
            if (size := size + len(its)) > MAX_UPLOAD_BYTES:
                raise InputError(_TOO_MUCH)
            if path.suffix.lower().startswith(".py"):
                raise InputError(
                    f"{path} is Python, which an upload never brings. Leave it out. A family in "
                    "Python is set on the server, with quizrl course assign."
                )
            yield path, its


def _members(name: str, data: bytes) -> list[tuple[PurePosixPath, bytes]]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            files = (x for x in archive.infolist() if not x.filename.endswith(("/", "\\")))
            wanted = [(path, x) for x in files if not is_litter(path := _inside(x.filename))]
            if len(wanted) > MAX_FILES or sum(x.file_size for _, x in wanted) > MAX_UPLOAD_BYTES:
                raise InputError(_TOO_MUCH)
            return [(path, archive.open(x).read(x.file_size + 1)) for path, x in wanted]
    except InputError:
        raise
    except Exception:  # a damaged zip can raise nearly anything
        raise InputError(f"{name} is no zip, is cut short, or has a password.") from None


def _inside(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.name or re.search(r"[:\0]", name):
        raise InputError(f"'{name[:100]}' cannot be a file's name in an upload. Rename it.")
    return path


def _blueprint_among(files: Mapping[PurePosixPath, bytes], is_needed: bool) -> PurePosixPath | None:
    """The outermost that lists questions or, if one `is_needed`, the only YAML file."""
    texts = [x for x in files if x.suffix.lower() in (".yaml", ".yml", ".txt", "")]
    listing = [x for x in texts if _has_questions(files[x])]
    if not is_needed:  # a family of stated questions has them too, two folders further in
        listing = [x for x in listing if len(x.parts) < 3]
    found = listing or (texts if is_needed and len(texts) == 1 else [])
    found = [x for x in found if len(x.parts) == min(len(other.parts) for other in found)]
    if len(found) > 1:
        raise InputError(f"{found[0]} and {found[1]} are both blueprints. Send one of them.")
    if files and is_needed and not found:
        raise InputError(
            "none of these files is a blueprint: a .yaml file with a line 'questions:'."
        )
    return found[0] if found else None


def _has_questions(data: bytes) -> bool:
    with suppress(InputError):
        return bool(_QUESTIONS.search(decode(data[:MAX_YAML_BYTES], "")))
    return False


def _write(upload: Upload, folder: Path) -> None:
    for path, data in upload.files.items():
        try:
            write_whole(folder / path, data)
        except OSError as error:
            raise InputError(f"{path} cannot be stored: {error.strerror}.") from None
