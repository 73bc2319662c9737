"""Decision trees that people build by hand."""
