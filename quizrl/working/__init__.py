"""Checking a hand computation, link by link.

A chain is members joined by signs, as in `G_0 = 1 + 0.5*26 = 14`, and its head is the name that it
begins with. A link is two neighbouring members. A run is the part of a chain that claims one value.
A quantity is a value that the solved problem has. An origin is the line of a mistake that a value
makes or carries. A passage is chains with no prose between them.
"""

from quizrl.working.checker import check
from quizrl.working.findings import LineVerdict
from quizrl.working.report import ExerciseOutcome, Line, Report

__all__ = ["ExerciseOutcome", "Line", "LineVerdict", "Report", "check"]
