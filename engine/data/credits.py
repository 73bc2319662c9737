"""Where each bundled dataset comes from, and its terms."""

import msgspec

from engine.data.bundled import FOLDER


class Credit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    source: str
    terms: str = ""
    """The terms of the whole collection, then any that the file itself states."""


class Listing(msgspec.Struct):
    terms: str
    """Of the whole collection. Here a file's terms are only those that it states itself."""
    files: dict[str, Credit]


def listing() -> Listing:
    return msgspec.toml.decode((FOLDER / "credits.toml").read_bytes(), type=Listing)


def credits() -> dict[str, Credit]:
    """By file name."""
    listed = listing()
    return {
        name: Credit(credit.title, credit.source, f"{listed.terms} {credit.terms}".strip())
        for name, credit in listed.files.items()
    }
