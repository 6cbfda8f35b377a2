"""Optimal policies and dynamic programming, step by step."""
