"""Text that comes from a file: decoding it, and showing it safely."""

import math
from collections.abc import Iterable
from unicodedata import normalize

import charset_normalizer
import numpy as np

from engine.errors import DataError

_PIECE = 250_000


def decode(content: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, with every line ending as "\\n"."""
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf, preemptive_behaviour=False
    )
    # Its own ranking sometimes prefers Windows-1252 for valid Unicode, which garbles every accent.
    match = min(matches, key=lambda each: each.could_be_from_charset == ["cp1252"], default=None)
    if match is None or "\0" in (text := str(match)):
        raise DataError("this is not a text file in UTF-8, UTF-16 or Windows-1252")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def count_of(sign: str, text: str) -> int:
    """`text.count(sign)` for an ASCII sign. NumPy is several times quicker at it."""
    pieces = (text[start : start + _PIECE].encode() for start in range(0, len(text), _PIECE))
    return sum(int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord(sign))) for piece in pieces)


def shown(text: str) -> str:
    """Offending text, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:60] + "…")


def printable(line: str) -> str:
    """A file's text must not reach the terminal as control codes."""
    return "".join(each if each.isprintable() else " " for each in line)


def spelt_alike(labels: Iterable[str]) -> tuple[str, ...]:
    """The first two labels that differ only in case, spaces or a full stop, if any do."""
    seen: dict[str, str] = {}
    for label in labels:
        first = seen.setdefault("".join(normalize("NFKC", label).casefold().split()).rstrip("."), label)
        if first != label:
            return first, label
    return ()
