"""The class report: how the scores fell, and how each part and variant behaved."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from quizrl.exams.labels import question_of
from quizrl.exams.marks.scores import PartScore, Score, columns, to_hundredths
from quizrl.exams.results import statistics
from quizrl.exams.store import ExamStore
from quizrl.render.templates import environment
from quizrl.worksheet.marking import Outcome

_MOST_SLIPS = 15
_TEMPLATES = environment({"to_hundredths": to_hundredths})


class PartStatistics(NamedTuple):
    label: str
    title: str  # of its question, on that question's first part
    points: float
    ease: float | None  # the mean share of its points that was earned
    discrimination: float | None
    blank: int
    pending: int


def report(database: ExamStore, scores: Sequence[Score], absent: int, unread: int = 0) -> str:
    values = _analysis(database, scores) if scores else {}
    return _TEMPLATES.get_template("report.html").render(
        title=database.edition.settings.title,
        marked=len(scores),
        absent=absent,
        unread=unread,
        provisional=sum(bool(score.pending) for score in scores),
        corrections=list(database.corrections().values()),
        fewest=statistics.FEWEST,
        math_font="",
        **values,
    )


def _analysis(database: ExamStore, scores: Sequence[Score]) -> dict[str, Any]:
    labels = columns(list(database.points), scores)
    titles = [json.loads(x.record)["title"] for x in database.questions(database.papers()[0])]
    cells = [[score.parts.get(label) for label in labels] for score in scores]
    earned = np.array([[part.earned if part else 0.0 for part in row] for row in cells])
    worth = np.array([[part.points if part else 0.0 for part in row] for row in cells])
    numbers = np.array(list(map(question_of, labels)))
    in_question = (numbers[:, None] == np.arange(1, len(titles) + 1)).astype(float)
    by_question, question_worth = earned @ in_question, worth @ in_question
    totals, most = np.array([score.total for score in scores]), max(x.most for x in scores)
    is_shared = bool(database.edition.versions and scores[0].paper)
    features = [[[f"version {x.paper}"]] * len(titles) if is_shared else x.features for x in scores]
    gaps, compared = statistics.unfair(by_question, question_worth, features)
    tenths = np.minimum(np.floor(10 * totals / (most or 1) + 1e-9), 9).astype(int)
    versions = {
        x: totals[[score.paper == x for score in scores]] for x in database.edition.versions
    }
    return {
        "most": most,
        "summary": {
            "Mean": totals.mean(), "Median": np.median(totals), "Standard deviation": totals.std(),
            "Lowest": totals.min(), "Highest": totals.max(),
        },
        "bins": np.bincount(tenths, minlength=10).tolist(),
        "alpha": statistics.reliability(by_question[:, question_worth.any(axis=0)]),
        "items": list(_items(labels, titles, cells, earned, worth)),
        "slips": _slips(scores).most_common(_MOST_SLIPS),
        "gaps": gaps,
        "compared": compared,
        "titles": titles,
        "versions": [(x, len(sat), float(sat.mean())) for x, sat in versions.items() if len(sat)],
    }  # fmt: skip


def _items(
    labels: Sequence[str],
    titles: Sequence[str],
    cells: Sequence[Sequence[PartScore | None]],
    earned: statistics.Scores,
    worth: statistics.Scores,
) -> Iterator[PartStatistics]:
    """The statistics of each part, leaving out pending answers."""
    for column, (label, parts) in enumerate(zip(labels, zip(*cells, strict=True), strict=True)):
        is_pending = np.array([bool(x) and x.outcome == Outcome.PENDING for x in parts])
        rows = (worth[:, column] != 0) & ~is_pending
        number = question_of(label)
        yield PartStatistics(
            label,
            titles[number - 1] if column == 0 or question_of(labels[column - 1]) != number else "",
            float(worth[:, column].max()),
            float((earned[rows, column] / worth[rows, column]).mean()) if rows.any() else None,
            statistics.discrimination(earned[rows], column),
            sum(not part.typed for part in parts if part),
            int(is_pending.sum()),
        )


def _slips(scores: Sequence[Score]) -> Counter[tuple[int, str]]:
    """How many students made each slip in each question."""
    counts = Counter[tuple[int, str]]()
    for score in scores:
        wrong = ((k, x) for k, x in score.parts.items() if x.outcome == Outcome.WRONG and x.remark)
        counts.update(sorted({(question_of(k), s) for k, x in wrong for s in x.remark.split("; ")}))
    return counts
