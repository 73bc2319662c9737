"""Celery's pool of processes, able to lose any one of them.

With a polling broker, an idle process waits for work while holding a semaphore. If it were killed, the
others would wait for that for ever. A lock on a file goes with its process.
"""

import fcntl
import tempfile

from celery.concurrency import prefork


class FileLock:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115  It lasts as long as the pool.

    def acquire(self) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_EX)

    __enter__ = acquire

    def __exit__(self, *error: object) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_UN)


class Pool(prefork.TaskPool):
    class BlockingPool(prefork.BlockingPool):  # type: ignore[name-defined,misc]
        def _setup_queues(self) -> None:
            super()._setup_queues()
            self._inqueue._rlock, self._outqueue._wlock = FileLock(), FileLock()
