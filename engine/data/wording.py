"""Counts and lists inside sentences."""

from collections.abc import Sequence

from engine.data.text import shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """'a', 'b' and 'c', or the first few and how many more."""
    parts = [shown(name) for name in names[:most]] + [f"{len(names) - most:,} more"] * (len(names) > most)
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
