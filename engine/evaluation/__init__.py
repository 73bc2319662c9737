"""Shuffles, folds, measures and significance."""
