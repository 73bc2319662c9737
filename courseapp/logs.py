import logging
import re
from collections.abc import Iterable

ONE_TIME_LINK = re.compile(r"(/setup/|/password/reset/key/|/confirm-email/)[^/\s]+")
PASSWORD_IN_URL = re.compile(r"(://[^:/@\s]*:)[^@\s]+(?=@)")
SHORTEST_SECRET = 8
"""Hiding a password such as "tenfold" wherever that word appears would give it away."""


class Discreet(logging.Formatter):
    """Hides secrets, which other libraries' messages and the paths of failed requests may quote."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s")
        self._secrets = [secret for secret in secrets if len(secret) >= SHORTEST_SECRET]

    def format(self, record: logging.LogRecord) -> str:
        text = PASSWORD_IN_URL.sub(r"\1***", ONE_TIME_LINK.sub(r"\1***", super().format(record)))
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text
