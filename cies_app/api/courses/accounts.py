"""The accounts that teachers ask for and administrators make, and their links."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.courses.people import Added, with_links
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Account, Strict, Whole
from cies_app.models import Course, TeachingUnit
from cies_app.services import units
from cies_app.services.people import account_requests, links


class AccountRequest(rest.Serializer):
    id = rest.IntegerField()
    course = rest.UUIDField(source="course_id")
    role = rest.ChoiceField(Role.values)
    login = rest.CharField()
    name = rest.CharField()
    email = rest.CharField()
    student_id = rest.CharField()


class ChosenRequests(Strict):
    requests = rest.ListField(child=Whole(), max_length=account_requests.MAX_AT_ONCE)


class Link(rest.Serializer):
    person = Account(source="user")
    state = rest.ChoiceField([state.value for state in links.State])
    invitation = rest.URLField(allow_null=True, help_text="Only of one to pass on.")


def _unit(administrator: User, unit_slug: str, **keys: str) -> dict[str, Any]:
    return {"unit": units.unit_for(administrator, unit_slug), **keys}


def _shown(endpoint: Endpoint, link: links.Link) -> dict[str, Any]:
    address = link.path and endpoint.request.build_absolute_uri(link.path)
    return {**vars(link), "invitation": address}


class CourseRequests(Endpoint):
    @operation(Role.TEACHER, pages=AccountRequest)
    def get(self, teacher: User, course: Course) -> Any:
        """The people of the course's lists who wait for an account."""
        return account_requests.of_course(teacher, course)


class Cancel(Endpoint):
    @operation(Role.TEACHER, takes=ChosenRequests)
    def post(self, teacher: User, course: Course, requests: list[int]) -> None:
        """Take these requests back."""
        account_requests.cancel(teacher, course, requests)


class UnitRequests(Endpoint):
    @operation(finds=_unit, pages=AccountRequest)
    def get(self, administrator: User, unit: TeachingUnit) -> Any:
        """The people who wait for an account, in a unit that you run."""
        return account_requests.of_unit(administrator, unit)


class Approve(Endpoint):
    @operation(finds=_unit, takes=ChosenRequests, lists=Added, creates=True)
    def post(self, administrator: User, unit: TeachingUnit, requests: list[int]) -> Any:
        """Make their accounts and enrol them."""
        return with_links(self, account_requests.approve(administrator, unit, requests))


class Decline(Endpoint):
    @operation(finds=_unit, takes=ChosenRequests)
    def post(self, administrator: User, unit: TeachingUnit, requests: list[int]) -> None:
        """Delete these requests."""
        account_requests.decline(administrator, unit, requests)


class Links(Endpoint):
    @operation(finds=_unit, pages=Link)
    def get(self, administrator: User, unit: TeachingUnit) -> Any:
        """The unit's unused accounts, with each link that you made and have to pass on."""
        found = links.open_in(administrator, unit)
        return [_shown(self, links.link_of(administrator, each)) for each in found]


class NewLink(Endpoint):
    @operation(finds=_unit, gives=Link, creates=True)
    def post(self, administrator: User, unit: TeachingUnit, person_key: str) -> Any:
        """A new link for an unused account. It ends the earlier one."""
        user = links.invitee_for(administrator, unit, person_key)
        return _shown(self, links.renew(administrator, unit, user))
