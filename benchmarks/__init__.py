"""Measurements of speed, and comparisons with real Weka."""
