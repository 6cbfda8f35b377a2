"""The Bellman equations, step by step."""
