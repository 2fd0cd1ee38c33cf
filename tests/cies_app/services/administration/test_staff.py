import re

import pytest
from django.test import Client

from cies_app.adapter import Role
from cies_app.models import UnitMember
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import course_settings
from tests.cies_app.classroom import person, signed_in, url

PASSWORD = "eleven plums in a row"


def change(administrator, /, **form):
    return signed_in(administrator).post(url("unit_staff", "school"), form, follow=True)


def test_a_new_teacher_sets_a_password_and_can_create_a_course(dean):
    page = change(dean, names="ito", role="teacher")
    link = re.search(r"data-invitation>([^<]+)", page.text)[1]
    newcomer = Client()
    newcomer.post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    newcomer.post("/accounts/sign-in/", {"username": "ito", "password": PASSWORD})
    assert newcomer.get(url("new_course")).status_code == 200
    assert newcomer.get(url("unit", "school")).status_code == 404


@pytest.mark.parametrize("way_out", ["a colleague", "handed over", "archived"])
def test_a_courses_only_teacher_stays_until_it_is_provided_for(dean, teacher, course, way_out):
    member = UnitMember.objects.get(user=teacher)
    roster().enrol(course, person("retired", is_active=False), Role.TEACHER)
    assert "the only teacher of Physics" in change(dean, remove=member.pk).text
    assert signed_in(teacher).get(url("course", course)).status_code == 200
    {
        "a colleague": lambda: roster().enrol(course, person("ito"), Role.TEACHER),
        "handed over": lambda: course_settings.hand_over(dean, course, str(dean.pk)),
        "archived": lambda: course_settings.set_archived(dean, course, True),
    }[way_out]()
    for each in (member, UnitMember.objects.get(user=dean)):
        change(dean, remove=each.pk)
    assert signed_in(teacher).get(url("course", course)).status_code == 404
    assert UnitMember.objects.get().user == dean


def test_adding_an_administrator_again_does_not_demote_them(dean, head):
    change(dean, names="head\ndean", role="teacher")
    assert set(UnitMember.objects.values_list("role", flat=True)) == {"administrator"}


def test_a_role_is_changed_by_its_own_button_and_never_ones_own(dean, teacher):
    member, own = (UnitMember.objects.get(user=user) for user in (teacher, dean))
    for role in ("administrator", "teacher"):
        change(dean, **{role: member.pk})
        assert UnitMember.objects.get(user=teacher).role == role
    assert "Only another administrator" in change(dean, teacher=own.pk).text
