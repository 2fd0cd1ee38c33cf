from datetime import datetime
from typing import Any

from django import template
from django.apps import apps
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.i18n.engine_messages import translated
from cies_app.i18n.figures import percent
from cies_app.i18n.language_names import language_name
from cies_app.i18n.punctuation import dated, listed
from cies_app.i18n.time_zones import when, zone_label
from cies_app.measures import MEASURES
from cies_app.models import TeachingUnit
from cies_app.services import units
from cies_app.services.enrolment.courses import keeps_roster
from cies_app.services.hand_in import recording_limits
from cies_app.services.shared import names
from grading.criteria import SHORTEST_SECONDS, Criteria
from grading.languages import language_codes
from grading.units import clock

LEAD_IN_SECONDS = 0.7

register = template.Library()
register.filter(percent)
register.filter(clock)
register.filter(when)
register.filter(listed)
register.filter(translated)
register.filter(names.name_for_markers)
register.filter(names.identifier_for_markers)
register.filter(names.label_for_markers)
register.filter("label", names.label_of)
register.simple_tag(recording_limits)


@register.simple_tag
def min_recording_seconds() -> float:
    return SHORTEST_SECONDS


@register.filter
def person(user: User) -> str:
    return get_adapter().name_of(user)


@register.filter
def email(user: User) -> str:
    return get_adapter().email_of(user)


@register.filter(expects_localtime=True)
def to_the_minute(time: datetime) -> str:
    return dated(time, f"{time:%H:%M}")


@register.filter(expects_localtime=True)
def to_the_second(time: datetime) -> str:
    return dated(time, f"{time:%H:%M:%S} {zone_label(time)}")


@register.filter
def measured(values: object) -> list[tuple[Any, str]]:
    """Label and value of each measure that was taken."""
    return [
        (measure.label, measure.show(value))
        for name, measure in MEASURES.items()
        if (value := getattr(values, name, None)) is not None
    ]


@register.filter
def demands(criteria: Criteria) -> list[tuple[Any, str]]:
    """Label and wording of each criterion."""
    rows = []
    for name, measure in MEASURES.items():
        if band := criteria.bands.get(name):
            ends = {"low": measure.show(band.low or 0), "high": measure.show(band.high or 0)}
            if band.high is None:
                rows.append((measure.label, _("at least %(low)s") % ends))
            elif band.low is None:
                rows.append((measure.label, _("at most %(high)s") % ends))
            else:
                rows.append((measure.label, _("%(low)s to %(high)s") % ends))
    if criteria.key_terms:
        rows.append((_("Key terms"), listed(criteria.key_terms)))
    if criteria.language:
        codes = language_codes(criteria.language)
        label = _("Language") if len(codes) == 1 else _("Languages allowed")
        rows.append((label, listed(map(language_name, codes))))
    return rows


@register.filter
def languages_spoken(shares: dict[str, float]) -> str:
    # A database may hand the keys back in another order.
    largest_first = sorted(shares, key=shares.__getitem__, reverse=True)
    return listed(f"{language_name(code)} {percent(shares[code])}" for code in largest_first)


@register.filter
def html_language(tags: str | None) -> str:
    """For a `lang` attribute, which takes one language. Empty is unknown."""
    return "" if not tags or "," in tags else tags


@register.filter
def just_before(seconds: float) -> str:
    """Where to play a spot from, so that its start is heard."""
    return f"{max(seconds - LEAD_IN_SECONDS, 0):.2f}"


@register.simple_tag
def seek_button(seconds: float) -> SafeString:
    label = _("Play from %(time)s") % {"time": clock(seconds)}
    return format_html(
        '<button type="button" class="seek" data-seek="{}" aria-label="{}">{}</button>',
        f"{seconds:.2f}",
        label,
        clock(seconds),
    )


@register.simple_tag
def unit_tabs(unit: TeachingUnit) -> list[tuple[str, str]]:
    roster = {
        "unit_staff": _("Staff"),
        "unit_accounts": _("Accounts"),
        "unit_courses": _("Courses"),
    }
    labels = {
        "unit": _("Usage"),
        **(roster if keeps_roster() else {}),
        **({"lti_unit": _("LMS")} if keeps_roster() and apps.is_installed("cies_app.lti") else {}),
        "unit_models": _("Models"),
        "unit_audit": _("Audit log"),
        "unit_student": _("A student's data"),
        "unit_settings": _("Settings"),
    }
    tabs = [(reverse(f"cies:{name}", args=[unit.slug]), label) for name, label in labels.items()]
    return [*tabs, (reverse("cies:operations"), _("Operations"))]


@register.simple_tag
def units_run_by(user: User) -> QuerySet[TeachingUnit]:
    return units.units_run_by(user)
