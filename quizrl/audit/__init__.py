"""Checks that a variant can be trusted."""
