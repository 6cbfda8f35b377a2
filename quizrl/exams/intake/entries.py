"""One student's answers as a file has them, before anything is known of the student."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Entry:
    place: str
    ids: list[str] = field(default_factory=list)  # the surest first
    name: str = ""
    exam: str = ""
    version: str = ""
    time: datetime | None = None
    answers: dict[str, str] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)  # the ids in a learning system's download
    heading: list[str] = field(default_factory=list)  # the lines above a text's answers
