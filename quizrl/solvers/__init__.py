"""The exact solvers for Python callers: plain arguments in, and a `Solution` with its steps out."""
