"""Schemes that find rules among any of the attributes."""
