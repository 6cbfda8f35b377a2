"""Questions on learning from episodes."""
