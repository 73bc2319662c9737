"""The site's own settings, in a throwaway home, with a quick password hash."""

import atexit
import os
import shutil
import tempfile

os.environ["TENFOLD_HOME"] = tempfile.mkdtemp(prefix="tenfold-tests-")
atexit.register(shutil.rmtree, os.environ["TENFOLD_HOME"], ignore_errors=True)

from courseapp.settings import *  # noqa: E402, F403
from courseapp.settings import CACHES, DATABASES, HOME, REDIS_URL  # noqa: E402

PASSWORD_HASHERS = [f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")]
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}  # A file, so that threads can contend.
# Each test process clears its cache, so each has its own.
if REDIS_URL and (worker := os.environ.get("PYTEST_XDIST_WORKER")):
    for alias in ("default", "sessions"):
        CACHES[alias]["LOCATION"] = f"{REDIS_URL}?db={1 + int(worker.removeprefix('gw'))}"
