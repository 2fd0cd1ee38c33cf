import re

from django.test import Client

from cies_app.models import UnitMember
from cies_app.services.enrolment import invitations, people, staff
from tests.cies_app.classroom import signed_in, url

PASSWORD = "eleven plums in a row"


def test_a_new_teacher_sets_a_password_and_can_create_a_course(dean):
    page = signed_in(dean).post(url("unit_staff", "school"), {"names": "ito", "role": "teacher"})
    link = re.search(r"data-invitation>([^<]+)", page.text)[1]
    newcomer = Client()
    newcomer.post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    newcomer.post("/accounts/sign-in/", {"username": "ito", "password": PASSWORD})
    assert newcomer.get(url("new_course")).status_code == 200
    assert newcomer.get(url("unit", "school")).status_code == 404


def test_a_removed_teacher_loses_the_units_courses(dean, teacher, course):
    for user in (teacher, dean):
        member = UnitMember.objects.get(user=user)
        signed_in(dean).post(url("unit_staff", "school"), {"remove": member.pk})
    assert signed_in(teacher).get(url("course", course)).status_code == 404
    assert UnitMember.objects.get().user == dean


def test_an_account_that_a_teacher_created_joins_the_staff_only_once_it_is_checked(
    dean, teacher, course
):
    (invited,) = people.add_people(teacher, course, "head@example.edu")
    client, form = signed_in(dean), {"names": "head@example.edu", "role": "administrator"}

    def appoint(**more):
        return client.post(url("unit_staff", "school"), form | more).text

    assert "has not set a password yet" in appoint(checked="on")
    invitations.accept(invited.token, PASSWORD)
    assert 'name="checked"' in appoint()
    assert not UnitMember.objects.filter(user=invited.user).exists()
    appoint(checked="on")
    assert UnitMember.objects.get(user=invited.user).role == "administrator"


def test_adding_someone_again_replaces_a_lost_link(dean, unit):
    lost, new = (staff.appoint(dean, unit, "ito", "teacher")[0] for _ in range(2))
    assert [invitations.invited_user(each.token) for each in (lost, new)] == [None, new.user]
