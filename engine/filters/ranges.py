"""Weka's way to pick attributes or labels by position: "first-3,5,last"."""

from engine.errors import SchemeError


def position(text: str, count: int, noun: str = "attributes") -> int:
    """One position, counted from 1 in the text and from 0 in the result."""
    word = text.strip().lower()
    number = {"first": 1, "last": count}.get(word, int(word) if word.isdecimal() and len(word) < 10 else None)
    if number is None:
        raise SchemeError(f"{text!r} is not a position. Use a number from 1, first or last.")
    if not 1 <= number <= count:
        raise SchemeError(f"Position {word} is out of range: there are {count} {noun}.")
    return number - 1


def spans(text: str, count: int, noun: str = "attributes") -> list[tuple[int, int]]:
    """Both ends of each part of the list, as written."""
    parts = [part.partition("-") for part in text.split(",") if part.strip()]
    return [
        (position(start, count, noun), position(end if dash else start, count, noun))
        for start, dash, end in parts
    ]


def positions(text: str, count: int, invert: bool = False, noun: str = "attributes") -> list[int]:
    """The positions listed, in the order given and once each, or all the others."""
    listed = dict.fromkeys(
        index for ends in spans(text, count, noun) for index in range(min(ends), max(ends) + 1)
    )
    return [index for index in range(count) if index not in listed] if invert else list(listed)
