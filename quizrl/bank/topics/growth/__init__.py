"""Questions on growth functions."""
