"""What to draw, as plain JSON. Each plot names its `kind` and has a `summary` for those who can't see it."""
