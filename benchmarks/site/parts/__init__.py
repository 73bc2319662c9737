"""Each module here has `measure(site)`, which returns some of the figures."""
