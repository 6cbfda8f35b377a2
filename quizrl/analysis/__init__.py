"""A user's own MDP: reading the problem, solving it, and showing the result."""
