"""Questions on generalization bounds."""
