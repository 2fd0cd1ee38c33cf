"""How each of a unit's platforms is doing. It names no student."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Model, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.lti import claims, tokens
from cies_app.lti.models import Context, Passback, RefusedLaunch, Trouble
from cies_app.lti.platforms import Platform, in_settings, platforms
from cies_app.lti.services.failures import ServiceFailed
from cies_app.models import TeachingUnit
from cies_app.services import units


@dataclass(frozen=True)
class Stuck:
    count: int
    cause: str
    # The LMS's own words.
    reply: str


@dataclass(frozen=True)
class PlatformState:
    platform: Platform
    is_in_settings: bool
    courses: int
    launched_at: datetime | None
    synced_at: datetime | None
    # Only if no launch has succeeded since.
    refused: RefusedLaunch | None
    grades: list[Stuck]
    rosters: list[Stuck]

    @property
    def address(self) -> str:
        return next(iter(self.platform.origins), self.platform.issuer)

    @property
    def has_trouble(self) -> bool:
        return bool(self.refused or self.grades or self.rosters)


def make_units() -> None:
    """Those that the settings name, whose platforms could otherwise be seen only once they work."""
    for platform in in_settings():
        TeachingUnit.with_slug(platform.unit)


def states_in(administrator: User, unit: TeachingUnit) -> list[PlatformState]:
    return [_state(platform, unit) for platform in _platforms_of(administrator, unit)]


def platform_in(administrator: User, unit: TeachingUnit, issuer: str, client_id: str) -> Platform:
    for platform in _platforms_of(administrator, unit):
        if (platform.issuer, platform.client_id) == (issuer, client_id):
            return platform
    raise Http404


def faults_of(platform: Platform) -> list[str]:
    """Asks it now for its keys, and for leave to use each service."""
    from cies_app.lti.services.client import Client

    faults = [] if tokens.has_keys(platform) else [_("The keys of the LMS cannot be fetched.")]
    for scope, service in (
        (claims.SCORE_SCOPE, _("Sending grades")),
        (claims.COLUMNS_SCOPE, _("Reading gradebook columns")),
        (claims.MEMBERS_SCOPE, _("Reading rosters")),
    ):
        try:
            Client(platform).try_scope(scope)
        except ServiceFailed as failure:
            parts = {"service": service, "cause": failure.trouble.label, "reply": failure.reply}
            faults.append(_("%(service)s: %(cause)s %(reply)s") % parts)
            if failure.trouble == Trouble.UNREACHABLE:
                break
    return faults


def _platforms_of(administrator: User, unit: TeachingUnit) -> list[Platform]:
    units.require_administrator(administrator, unit)
    return [platform for platform in platforms() if platform.unit == unit.slug]


def _state(platform: Platform, unit: TeachingUnit) -> PlatformState:
    own = {"issuer": platform.issuer, "client_id": platform.client_id}
    contexts = Context.objects.filter(**own, course__unit=unit)
    use = contexts.aggregate(
        courses=Count("pk"), launched_at=Max("launched_at"), synced_at=Max("synced_at")
    )
    refused = RefusedLaunch.objects.filter(**own)
    if use["launched_at"]:
        refused = refused.filter(at__gt=use["launched_at"])
    outbox = Passback.objects.filter(assignment__course__lti_context__in=contexts)
    return PlatformState(
        platform,
        is_in_settings=platform in in_settings(),
        refused=refused.first(),
        grades=_stuck(outbox, "trouble", "reply"),
        rosters=_stuck(contexts, "sync_trouble", "sync_reply"),
        **use,
    )


def _stuck(rows: QuerySet[Model], trouble: str, reply: str) -> list[Stuck]:
    groups = rows.exclude(**{trouble: ""}).values_list(trouble, reply).annotate(Count("pk"))
    return [
        Stuck(count, str(Trouble(cause).label), said)
        for cause, said, count in groups.order_by(trouble, reply)
    ]
