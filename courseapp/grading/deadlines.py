"""When work is due for one student, and what lateness costs."""

import math
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)


def extended(moment: datetime, days: int, zone: str) -> datetime:
    """The same time on the clock `days` calendar days later, whatever daylight saving does between."""
    return (moment.astimezone(ZoneInfo(zone)) + days * DAY).astimezone(UTC) if days else moment


class Deadline(NamedTuple):
    due: datetime | None = None
    closes: datetime | None = None
    penalty: int = 0
    """The percentage lost for each day, or part of one, after `due`."""

    def is_closed(self, now: datetime) -> bool:
        return self.closes is not None and now > self.closes

    def share(self, answered: datetime) -> Decimal:
        if self.due is None or answered <= self.due:
            return Decimal(1)
        days_late = math.ceil((answered - self.due) / DAY)
        return Decimal(max(0, 100 - self.penalty * days_late)) / 100
