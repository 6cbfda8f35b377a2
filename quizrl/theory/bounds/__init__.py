"""Generalization bounds."""
