"""The problems that a working can be checked against: returns, an MDP, and any family."""
