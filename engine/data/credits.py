"""Where each bundled dataset comes from, and its terms."""

import msgspec

from engine.data.bundled import FOLDER


class Credit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    source: str
    terms: str = ""
    """The terms of the whole collection, then any that the file itself states."""


class _Listing(msgspec.Struct):
    terms: str
    files: dict[str, Credit]


def credits() -> dict[str, Credit]:
    """By file name."""
    listing = msgspec.toml.decode((FOLDER / "credits.toml").read_bytes(), type=_Listing)
    return {
        name: Credit(credit.title, credit.source, f"{listing.terms} {credit.terms}".strip())
        for name, credit in listing.files.items()
    }
