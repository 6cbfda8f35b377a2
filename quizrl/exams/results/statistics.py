"""Item statistics. Each takes scores with a row for each student and a column for each item."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Scores: TypeAlias = NDArray[np.float64]

FEWEST = 8  # students on each side of a comparison
FALSE_ALARMS = 0.01  # the chance that a fair exam has any variant named
SMALLEST_GAP = 0.1  # of a question's points

_FLAT = 1e-9


class Gap(NamedTuple):
    question: int  # its column
    feature: str
    students: int
    share: float  # of the question's points that they earned more than the others, ability apart
    z: float


def discrimination(earned: Scores, column: int) -> float | None:
    """The correlation of an item with the rest of the paper."""
    item = earned[:, column]
    rest = earned.sum(axis=1) - item
    if len(item) < 3 or min(item.std(), rest.std()) < _FLAT:
        return None
    return float(np.corrcoef(item, rest)[0, 1])


def reliability(earned: Scores) -> float | None:
    """Cronbach's alpha."""
    students, items = earned.shape
    if students < 3 or items < 2 or (spread := earned.sum(axis=1).var()) < _FLAT:
        return None
    return float(items / (items - 1) * (1 - earned.var(axis=0).sum() / spread))


def unfair(
    earned: Scores, worth: Scores, features: Sequence[Sequence[Sequence[str]]]
) -> tuple[list[Gap], int]:
    """The kinds of variant that were harder than chance explains, and how many were compared.

    `features[student][question]` names the kinds that their variant is of.
    """
    gaps = [
        gap
        for column in range(earned.shape[1])
        if worth[:, column].all()
        for gap in _gaps(earned, worth, column, [row[column] for row in features])
    ]
    limit = NormalDist().inv_cdf(FALSE_ALARMS / max(len(gaps), 1))
    found = [gap for gap in gaps if gap.z < limit and gap.share <= -SMALLEST_GAP]
    return sorted(found, key=lambda gap: gap.share), len(gaps)


def _gaps(
    earned: Scores, worth: Scores, column: int, features: Sequence[Sequence[str]]
) -> Iterator[Gap]:
    """Least squares of the question's share on having the feature, and on the rest of the paper."""
    groups = defaultdict(list)
    for row, names in enumerate(features):
        for name in names:
            groups[name].append(row)
    count, rest = len(earned), earned.sum(axis=1) - earned[:, column]
    rest = rest - rest.mean()

    def unexplained(values: Scores) -> Scores:
        centred: Scores = values - values.mean()
        slope = float(rest @ centred) / (float(rest @ rest) + _FLAT)
        centred -= slope * rest
        return centred

    share = unexplained(earned[:, column] / worth[:, column])
    named = {tuple(rows): name for name, rows in reversed(groups.items())}
    for rows, name in named.items():
        if FEWEST <= len(rows) <= count - FEWEST:
            has = unexplained(np.bincount(rows, minlength=count).astype(float))
            size, overlap = max(float(has @ has), _FLAT), float(has @ share)
            # Its spread if features were dealt at random, as they are.
            z = overlap / (sqrt(size * float(share @ share) / (count - 2)) + _FLAT)
            yield Gap(column, name, len(rows), overlap / size, z)
