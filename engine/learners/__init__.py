"""Classifiers and regression schemes, one module each."""
