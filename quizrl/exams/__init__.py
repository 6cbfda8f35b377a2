"""Exams for a class: from blueprint and roster to papers, and from answers to grades."""
