"""The Tenfold site."""
