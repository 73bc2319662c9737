"""Django's SQLite backend, with writers taking turns.

A writer that finds SQLite locked sleeps and tries again, so a regrade that goes straight from one batch
to the next would keep everyone else out. Here each writer holds a turnstile while it waits for the lock.
The regrade's next batch must pass that too, and so comes after whoever was waiting.
"""

import fcntl
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(WRITES):
            return execute(sql, *rest)
        with Path(f"{self.settings_dict['NAME']}-turnstile").open("ab", buffering=0) as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            return execute(sql, *rest)
