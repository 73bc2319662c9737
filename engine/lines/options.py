"""Options that only the current line has. Weka 3.6 refuses a string that holds one."""

NEW_OPTIONS: dict[str, tuple[str, ...]] = {}
