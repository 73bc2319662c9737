"""Filters for staff's pages."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from courseapp.services.rewording import is_overridden

register = template.Library()
register.filter(is_overridden)


@register.filter
def ago(moment: datetime) -> str:
    return (
        "just now" if timezone.now() - moment < timedelta(minutes=1) else f"{timesince(moment, depth=1)} ago"
    )
