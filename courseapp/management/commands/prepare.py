from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from courseapp.celery import app
from courseapp.management.base import SiteCommand
from courseapp.models.jobs import Job
from courseapp.services.accounts import first_admin_token
from courseapp.services.installation import one_at_a_time
from courseapp.services.rechecks import request_rechecks


class Command(SiteCommand):
    help = "Migrate the database, stock an empty site, and print the link that makes its first admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--address", default="http://127.0.0.1:8000", help="used if TENFOLD_URL isn't set"
        )
        parser.add_argument("--new-key", action="store_true", help="make this host's secret key the site's")

    def handle(self, *args: Any, address: str, new_key: bool, **options: Any) -> None:
        if not settings.REDIS_URL:
            self._declare_queues()
        self.prepare_site(new_key)
        request_rechecks()
        if token := first_admin_token():
            link = (settings.PUBLIC_URL or address) + reverse("first_admin", args=[token])
            self.stdout.write(f"Create the first admin with this one-time link:\n  {link}")

    def _declare_queues(self) -> None:
        """Workers that start together would race to create the embedded broker's tables."""
        with one_at_a_time(), app.connection_for_write() as broker:
            for lane in Job.Lane.values:
                app.amqp.queues[lane](broker.default_channel).declare()
