"""Checks the keys of the bundled course against real Weka."""
