"""Questions on bandits."""
