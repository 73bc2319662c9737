"""Reading an operator's settings. One that can't be right stops the command, and says why."""

import os
from urllib.parse import SplitResult, urlsplit


def url(name: str, example: str, *schemes: str) -> SplitResult:
    """All of its parts are empty if it isn't set."""
    text = os.environ.get(name, "").strip().rstrip("/")
    try:
        parts = urlsplit(text)
        if not text or (parts.scheme in schemes and parts.port != 0):
            return parts
    except ValueError:
        pass
    raise SystemExit(f"{name} should look like {example}. In a password, write / as %2F, # as %23 and so on.")


def number(name: str, default: float, least: float = 0) -> float:
    try:
        if least <= (value := float(os.environ.get(name) or default)) < 1e9:
            return value
    except ValueError:
        pass
    raise SystemExit(f"{name} should be a number, {least:g} or more.")


def required(name: str, because: str) -> str:
    if not os.environ.get(name):
        raise SystemExit(f"{name} is needed, because {because} is set.")
    return os.environ[name]
