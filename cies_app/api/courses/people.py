"""A course's students and teachers."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _
from rest_framework import serializers as rest
from rest_framework.parsers import MultiPartParser

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Account, Paged, PageNumber, Person, Strict
from cies_app.models import Course
from cies_app.models.people.roster import MAX_STUDENT_ID_LENGTH
from cies_app.services import units
from cies_app.services.enrolment import class_list
from cies_app.services.people import accounts, links, people, student_details
from cies_app.services.people.roster_preview import preview_roster
from cies_app.services.people.roster_sheet import refuse_if_too_large
from cies_app.services.queues import markers


class StudentPage(Paged):
    results = Account(many=True)


class Member(rest.Serializer):
    person = Account(source="user")
    student_id = rest.CharField()
    invited = rest.BooleanField(help_text="Their account is still unused.")
    mail_failed = rest.BooleanField(help_text="The mail server did not take their invitation.")


class Roster(Paged):
    results = Member(many=True, help_text="The students.")
    teachers = Member(many=True)


class Newcomer(Strict):
    login = rest.CharField(max_length=254, help_text="An email address or a sign-in name.")
    name = rest.CharField(max_length=300, allow_blank=True, default="")
    family_name = rest.CharField(max_length=150, allow_blank=True, default="")
    email = rest.CharField(max_length=254, allow_blank=True, default="")
    student_id = rest.CharField(max_length=MAX_STUDENT_ID_LENGTH, allow_blank=True, default="")

    def validate_login(self, login: str) -> str:
        return class_list.checked_login(login.lower(), login)

    def validate(self, given: dict[str, str]) -> class_list.Person:
        return class_list.Person(**given)


class Newcomers(Strict):
    persons = Newcomer(many=True, required=False, max_length=class_list.MAX_PEOPLE)
    pasted = rest.CharField(
        required=False, max_length=200_000, help_text="In place of `persons`: one person a line."
    )
    role = rest.ChoiceField(Role.values, default=Role.STUDENT.value)


class Added(rest.Serializer):
    login = rest.CharField(help_text="As the list gave it.")
    person = Account(source="user", allow_null=True, help_text="Null while they await approval.")
    newly_enrolled = rest.BooleanField()
    awaits_approval = rest.BooleanField(help_text="An administrator has yet to make their account.")
    invitation = rest.URLField(allow_null=True, help_text="Sets a password. For administrators.")
    mailed = rest.BooleanField(help_text="The link goes to their address, and is not shown.")


class Correction(Strict):
    given_name = rest.CharField(max_length=150, allow_blank=True, required=False)
    family_name = rest.CharField(max_length=150, allow_blank=True, required=False)
    student_id = rest.CharField(max_length=MAX_STUDENT_ID_LENGTH, allow_blank=True, required=False)


class RosterFile(Strict):
    file = rest.FileField(help_text="CSV or xlsx.")


class RosterLine(rest.Serializer):
    person = Newcomer()
    has_account = rest.SerializerMethodField()
    enrolled = rest.BooleanField()
    notes = rest.ListField(child=rest.CharField(), help_text="Why a cell of the row is not used.")

    def get_has_account(self, line: Any) -> bool:
        return line.account is not None


class RowLeftOut(rest.Serializer):
    number = rest.IntegerField()
    text = rest.CharField()
    cause = rest.CharField()


class RosterPreview(rest.Serializer):
    lines = RosterLine(many=True)
    left_out = RowLeftOut(many=True)


def with_links(endpoint: Endpoint, added: Iterable[accounts.Added]) -> list[dict[str, Any]]:
    absolute = endpoint.request.build_absolute_uri
    return [
        {
            **vars(each),
            "awaits_approval": each.user is None,
            "invitation": absolute(each.link.path) if each.link and each.link.path else None,
            "mailed": bool(each.link and each.link.state == links.State.MAILED),
        }
        for each in added
    ]


class Students(Endpoint):
    @operation(Role.TEACHER, query=PageNumber, gives=StudentPage)
    def get(self, teacher: User, course: Course, page: int) -> Any:
        """The students, whoever keeps the roster."""
        shown = people.page_of_students(teacher, course, page)
        return {**self.around(shown, page), "results": list(shown)}


class Markers(Endpoint):
    @operation(Role.TEACHER, pages=Person)
    def get(self, teacher: User, course: Course) -> Any:
        """The teachers who can be named as markers."""
        return markers.markers_of(teacher, course)


class People(Endpoint):
    @operation(Role.TEACHER, query=PageNumber, gives=Roster)
    def get(self, teacher: User, course: Course, page: int) -> Any:
        """The roster, where CIES keeps it."""
        members, shown = people.members_of(teacher, course, page)
        students = [each for each in members if each.role == Role.STUDENT]
        teachers = [each for each in members if each.role == Role.TEACHER]
        return {**self.around(shown, page), "results": students, "teachers": teachers}

    @operation(Role.TEACHER, takes=Newcomers, lists=Added, creates=True)
    def post(
        self, teacher: User, course: Course, role: str, persons: Any = (), pasted: str = ""
    ) -> Any:
        """Add all of these people, or nobody. Only the unit's administrators make accounts."""
        if persons and pasted:
            raise ValidationError(_("Send a list of persons or pasted text, but not both."))
        persons = class_list.read_class_list(pasted) if pasted else persons
        return with_links(self, people.enrol_people(teacher, course, persons, Role(role)))


class Preview(Endpoint):
    parser_classes = [MultiPartParser]

    @operation(Role.TEACHER, limit=refuse_if_too_large, takes=RosterFile, gives=RosterPreview)
    def post(self, teacher: User, course: Course, file: "File[Any]") -> Any:
        """Whom a roster file would add. Send each line's `person` on to add them."""
        return preview_roster(teacher, course, file)


class OneMember(Endpoint):
    @operation(Role.TEACHER, takes=Correction, gives=Member)
    def patch(self, teacher: User, course: Course, person_key: str, **sent: str) -> Any:
        """Correct a student's name or ID."""
        student_details.correct(teacher, course, person_key, **sent)
        return people.member_for(teacher, course, person_key)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, course: Course, person_key: str) -> None:
        """Remove someone from the course. Their hand-ins and grades stay."""
        people.withdraw(teacher, course, person_key)


class Invitation(Endpoint):
    @operation(Role.TEACHER, gives=Added, creates=True)
    def post(self, teacher: User, course: Course, person_key: str) -> Any:
        """A new link for an unused account, if you run the course's unit."""
        user = people.member_for(teacher, course, person_key).user
        if not units.administers(teacher, course.unit):
            raise ValidationError(_("Only an administrator of the unit can make a new link."))
        link = links.renew(teacher, course.unit, user)
        return with_links(self, [accounts.Added(user.get_username(), user, link=link)])[0]
