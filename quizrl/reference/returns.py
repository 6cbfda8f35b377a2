"""Returns, by adding up the rewards."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def discounted_sum(rewards: Sequence[Any], gamma: Any) -> float:
    values = np.array([float(r) for r in rewards[:1500]])
    return float(values @ float(gamma) ** np.arange(len(values)))
