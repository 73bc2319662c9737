"""Distances between instances, and the search for the nearest."""
