"""Questions on optimal policies and dynamic programming."""
