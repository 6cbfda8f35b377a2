"""Checking a hand computation, line by line."""

from quizrl.working.checker import check
from quizrl.working.report import Line, LineVerdict, Report

__all__ = ["Line", "LineVerdict", "Report", "check"]
