"""Schemes that group instances without using a class."""
