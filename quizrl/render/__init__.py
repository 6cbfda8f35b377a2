"""Markdown with LaTeX, written once, as HTML, PDF and terminal text."""
