#!/usr/bin/env python
"""The twin of the installed `tenfold` command, for a checkout."""

from courseapp.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
