"""Second methods for checking keys: NumPy and brute force, sharing no code with the solvers."""
