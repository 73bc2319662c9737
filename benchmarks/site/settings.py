from courseapp.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.site.calibration"
