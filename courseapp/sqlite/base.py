"""Django's SQLite backend, with writers taking turns.

A writer that finds SQLite locked sleeps and tries again, so a regrade that goes straight from one batch
to the next would keep everyone else out. Here writers wait on a lock file instead, which wakes them at once,
and the next in line holds a turnstile while it waits, so that whoever has just written can't push in.
"""

import fcntl
import time
from collections.abc import Callable
from io import FileIO
from typing import Any

from django.db.backends.sqlite3 import base

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
REST = 3
"""While others are waiting, a writer stays away for this many times the length of its last turn."""
LONGEST_REST_SECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)
        self._turn: FileIO | None = None
        self._began = self._rested = 0.0

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self._turn is None and sql.startswith(WRITES) and not self.connection.in_transaction:
            self._begin_turn()
        try:
            return execute(sql, *rest)
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _begin_turn(self) -> None:
        with FileIO(f"{self.settings_dict['NAME']}-turnstile", "a") as turnstile:
            try:
                fcntl.flock(turnstile, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(max(0, self._rested - time.monotonic()))
                fcntl.flock(turnstile, fcntl.LOCK_EX)
            turn = FileIO(f"{self.settings_dict['NAME']}-turn", "a")
            fcntl.flock(turn, fcntl.LOCK_EX)
        self._turn, self._began = turn, time.monotonic()

    def _end_turn(self) -> None:
        if self._turn is not None:
            self._turn.close()
            self._turn, now = None, time.monotonic()
            self._rested = now + min(REST * (now - self._began), LONGEST_REST_SECONDS)

    def commit(self) -> None:
        super().commit()  # If this fails, Django rolls back.
        self._end_turn()

    def rollback(self) -> None:
        super().rollback()  # If this fails, Django closes the connection.
        self._end_turn()

    def close(self) -> None:
        super().close()
        self._end_turn()
