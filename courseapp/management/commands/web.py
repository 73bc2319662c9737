import gc
import os
import sys
from typing import Any

from django.core.management import CommandParser
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from courseapp.management.base import SiteCommand
from courseapp.management.processes import end_with_parent


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: object) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        get_resolver().check()  # Imports every view once, before the processes fork.
        application = get_wsgi_application()
        gc.freeze()  # Or a page of many rows has the collector walk all that was imported, again and again.
        return application


class Command(SiteCommand):
    help = "Serve pages, with gunicorn."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000")
        parser.add_argument("--processes", type=int, default=min(8, max(2, os.cpu_count() or 1)))

    def handle(self, *args: Any, bind: str, processes: int, **options: Any) -> None:
        end_with_parent()
        self.join_site()
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        Server(
            bind=bind,
            workers=processes,
            worker_class="gthread",
            threads=4,
            preload_app=True,
            graceful_timeout=10,
            timeout=120,
            keepalive=150,  # Longer than a proxy keeps a connection, or it may send on one that is closing.
            loglevel="warning",
            control_socket_disable=True,
        ).run()
