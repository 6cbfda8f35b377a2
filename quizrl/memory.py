"""The garbage collector's settings, for a process that is quizrl's own."""

import atexit
import gc
from functools import cache


@cache
def collect_seldom() -> None:
    """A job makes many small trees and few cycles, so looking for cycles is mostly waste."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or Python looks through them all as it ends
