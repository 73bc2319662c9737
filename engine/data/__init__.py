"""Datasets: their arrays and schema, and the files that hold them."""
