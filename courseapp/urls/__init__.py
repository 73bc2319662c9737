"""Each module here gives the addresses of one area of the site."""

from importlib import import_module
from pkgutil import iter_modules

urlpatterns = [
    pattern
    for area in sorted(iter_modules(__path__), key=lambda area: area.name != "students")  # The busiest first.
    for pattern in import_module(f"{__name__}.{area.name}").urlpatterns
]
