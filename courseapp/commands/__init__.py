"""Commands that need no database. Each module has `main(argv) -> int`."""
