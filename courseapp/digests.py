import hashlib

import msgspec


def digest(*parts: object) -> str:
    """A name for plain data. Equal data gets an equal name, whatever the order of its keys."""
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()
