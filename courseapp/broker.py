"""The broker that needs no server: kombu's SQLAlchemy transport on a SQLite file of its own."""

import time
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy

CLOCK_TICK = 0.05
"""Two writes this close together can leave a file with the same modification time."""


class Channel(sqlalchemy.Channel):
    """Asks the database only when its file has changed, so that polling often costs next to nothing."""

    @cached_property
    def _found_empty(self) -> dict[str, float]:
        return {}

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        modified = Path(str(self.session.get_bind().engine.url.database)).stat().st_mtime
        if self._found_empty.get(queue) == modified:
            raise Empty
        settled = time.time() - modified > CLOCK_TICK
        try:
            return super()._get(queue)
        except Empty:
            # kombu keeps every message that it has delivered.
            self.session.query(self.message_cls).filter_by(visible=False).delete(synchronize_session=False)
            self.session.commit()
            if settled:
                self._found_empty[queue] = modified
            raise


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.01
