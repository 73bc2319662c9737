"""Weka's own file format."""
