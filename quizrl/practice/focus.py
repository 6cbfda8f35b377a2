"""What a student has chosen to practise: a course's blueprint, some topics, and an exam's date."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from quizrl.bank import catalog
from quizrl.bank.quizzes import OneOff
from quizrl.errors import InputError
from quizrl.exams import blueprint
from quizrl.exams.blueprint import Slot, Source
from quizrl.files import Document
from quizrl.notation.tree import Rational
from quizrl.practice.store import Store


class Candidate(NamedTuple):
    family: str
    points: float  # that it may expect in the exam
    slots: list[dict[str, Any]]  # the ways in which the course asks it


@dataclass(frozen=True)
class Focus:
    only: list[str] = field(default_factory=list)  # topics or families; with none, all
    exam: str = ""  # its date
    title: str = ""  # of the course's blueprint
    course: Any = None  # the blueprint's data
    folder: str = ""  # that its paths are relative to, if it may have any
    bank: str = ""
    slots: list[dict[str, Any]] = field(default_factory=list)  # all that the blueprint may ask

    @classmethod
    def of(cls, store: Store) -> "Focus":
        return cls(**store.get("focus") or {})

    def keep(self, store: Store) -> None:
        store.put("focus", asdict(self))

    @property
    def bank_path(self) -> Path | None:
        return Path(self.bank) if self.bank and Path(self.bank).is_dir() else None

    @property
    def source(self) -> Source:
        return Source(Document(self.course, self.title), Path(self.folder) if self.folder else None)

    def days_left(self, today: date) -> int | None:
        days = (date.fromisoformat(self.exam) - today).days if self.exam else -1
        return days if days >= 0 else None

    def on(self, names: Sequence[str]) -> "Focus":
        for name in catalog.matching(names, self.bank_path):
            catalog.load(name, self.bank_path)
        return replace(self, only=list(dict.fromkeys(names)))

    def dated(self, text: str) -> "Focus":
        try:
            return replace(self, exam=text.strip() and date.fromisoformat(text.strip()).isoformat())
        except ValueError:
            raise InputError("write the exam's date as in 2027-03-02.") from None

    def following(self, source: Source | None, bank: Path | None = None) -> "Focus":
        """With the topics, points and conventions of this blueprint, or of none."""
        if source is None:
            return Focus(exam=self.exam, bank=str(bank.resolve()) if bank else "")
        plan = blueprint.read_blueprint(source, None, bank)
        slots = [slot.to_data() for slot in plan.slots if slot.family is not OneOff]
        folder = str(source.folder.resolve()) if source.folder else ""
        settings = plan.settings
        return Focus(
            [], self.exam, settings.title, source.document.data, folder, settings.bank, slots
        )

    def candidates(self, whole_course: bool = False) -> list[Candidate]:
        """The course's families among those chosen. A choice outside the course gets them all."""
        asked: dict[str, list[dict[str, Any]]] = {}
        every = catalog.family_ids(bank=self.bank_path)
        for slot in (slot for slot in self.slots if slot["family"] in every):
            asked.setdefault(slot["family"], []).append(slot)
        chosen = []
        for name in () if whole_course else self.only:
            named = [x for x in every if name in (x, catalog.topic_of(x))]
            chosen += [x for x in named if x in asked] or named
        found = []
        for name in dict.fromkeys(chosen or asked or every):
            slots = asked.get(name) or [{"family": name, "points": "1"}]
            found.append(Candidate(name, sum(float(Rational(x["points"])) for x in slots), slots))
        return found

    def slot(self, data: dict[str, Any]) -> Slot:
        """With the course's conventions, even for a family that its exam does not have."""
        slot = Slot.from_data(data, self.bank_path)
        typed = (self.course or {}).get("conventions", {})
        shared = slot.family.reading({k: x for k, x in typed.items() if k in slot.family.givens()})
        return replace(slot, fixed=shared.values | slot.fixed)
