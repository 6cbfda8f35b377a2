"""Bounds, by search."""

from collections.abc import Callable


def least(holds: Callable[[int], bool]) -> int:
    """The least positive whole number that passes a test which all larger ones pass too."""
    low, high = 0, 10**15
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
