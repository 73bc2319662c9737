"""The commands that need no site. Each module has `main(argv)`."""
