from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from courseapp.management.base import SiteCommand
from courseapp.services.accounts import first_admin_token
from courseapp.services.rechecks import request_rechecks


class Command(SiteCommand):
    help = "Migrate the database, stock an empty site, and print the link that makes its first admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--address", default="http://127.0.0.1:8000", help="used if TENFOLD_URL isn't set"
        )

    def handle(self, *args: Any, address: str, **options: Any) -> None:
        self.prepare_site()
        request_rechecks()
        if token := first_admin_token():
            link = (settings.PUBLIC_URL or address) + reverse("first_admin", args=[token])
            self.stdout.write(f"Create the first admin with this one-time link:\n  {link}")
