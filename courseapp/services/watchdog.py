"""A thread beside each running job: it reports signs of life and progress, and enforces the limits."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from django.db import Error, connection
from django.utils import timezone

from courseapp.models.jobs import Job
from courseapp.services.compiling import working_time
from courseapp.services.jobs import JobKind
from engine.progress import watched

log = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
GRACE_SECONDS = 2


class Stopped(Exception):
    """The job was cancelled or passed a limit."""


@contextmanager
def watchdog(job: Job, kind: JobKind) -> Iterator[None]:
    dog = _Watchdog(job, kind)
    dog.start()
    try:
        with watched(dog.report):
            yield
    finally:
        dog.finished.set()


class _Watchdog(threading.Thread):
    def __init__(self, job: Job, kind: JobKind) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._row = Job.objects.filter(pk=job.pk, claim=job.claim)
        self._kind = kind
        self._started_at = working_time()
        self._memory_before = psutil.Process().memory_info().rss
        self._progress = 0.0
        self._objection = ""

    def report(self, fraction: float) -> None:
        self._progress = fraction
        if self._objection:
            raise Stopped(self._objection)

    def run(self) -> None:
        while not (self._objection or self.finished.wait(BEAT_SECONDS)):
            self._objection = self._limit_passed()
            if not self._beat():
                self._objection = self._objection or "It was cancelled."
        # A compiled loop never looks up. Ending the process stops it, and Celery starts another.
        if not self.finished.wait(GRACE_SECONDS):
            self._update(state=Job.State.FAILED, claim=None, error=self._objection)
            log.warning("Ending a worker whose job (%s) wouldn't stop. %s", self._kind.name, self._objection)
            os._exit(1)
        connection.close()

    def _limit_passed(self) -> str:
        if working_time() - self._started_at > self._kind.seconds:
            return f"It was stopped at its time limit of {self._kind.seconds} seconds."
        if psutil.Process().memory_info().rss - self._memory_before > self._kind.megabytes * 1_000_000:
            return f"It was stopped at its memory limit of {self._kind.megabytes} MB."
        return ""

    def _beat(self) -> bool:
        """Whether the job is still this worker's."""
        return self._update(touched=timezone.now(), progress=self._progress) != 0

    def _update(self, **fields: object) -> int | None:
        try:
            return self._row.update(**fields)
        except Error as error:
            log.warning("A running job couldn't reach the database: %s", error)
            connection.close()
            return None
