from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import ngettext

register = template.Library()


@register.filter
def age(time: datetime) -> float:
    return (timezone.now() - time).total_seconds()


@register.filter
def time_span(seconds: float) -> str:
    """Django's own wording starts at a minute."""
    count = max(0, round(seconds))
    if count < 120:
        return ngettext("%(count)d second", "%(count)d seconds", count) % {"count": count}
    now = timezone.now()
    return timesince(now - timedelta(seconds=count), now)
