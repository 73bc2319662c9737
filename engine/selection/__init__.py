"""Attribute evaluators, and the searches that use them."""
