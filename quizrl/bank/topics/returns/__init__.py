"""Questions on returns."""
