"""Compares the engine with real Weka, on recorded cases and on fresh random experiments."""
