"""Questions on the Bellman equations."""
