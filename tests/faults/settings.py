"""The site, with traps that a test can set in it."""

from courseapp.settings import *  # noqa: F403
from courseapp.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.faults.traps.Traps"]
