from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from courseapp.content.faults import CourseError
from courseapp.errors import Refusal
from courseapp.services.imports import stock_empty_site
from engine.errors import EngineError


class SiteCommand(BaseCommand):
    """A command that works on the site's data. Input that it refuses ends in a message, not a traceback."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (CourseError, EngineError, Refusal, OSError) as error:
            raise CommandError(str(error)) from error

    def prepare_site(self) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        stock_empty_site()
