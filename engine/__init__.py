"""Data-mining experiments that give the numbers Weka prints."""

VERSION = "1"
"""Stored results are filed under this. Raise it with any change that may alter a result."""
