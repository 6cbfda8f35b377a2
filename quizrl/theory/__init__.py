"""Exact solvers. Each records its steps, and the slips known for them, on a `Sheet`."""
