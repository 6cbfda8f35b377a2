"""Figures in Graphviz's language."""
