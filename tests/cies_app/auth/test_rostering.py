import pytest
from django.core.exceptions import ValidationError

from cies_app.models import Enrolment, TeachingUnit, UnitMember
from cies_app.services.administration import erasure
from cies_app.services.enrolment.courses import create_course
from cies_app.services.people import people, staff
from tests.cies_app import classroom
from tests.cies_app.auth import slapd
from tests.cies_app.auth.visits import recheck, sign_in, unit_roles, user_after

pytestmark = pytest.mark.ldap


@pytest.fixture
def add(teacher, course):
    UnitMember.objects.filter(user=teacher).update(role="administrator")
    return lambda class_list: people.add_people(teacher, course, class_list)


def test_a_student_is_enrolled_before_their_first_sign_in(directory, course, add):
    directory.group("students", directory.person("wei"), directory.person("ada"))
    wei, ada, guest = add("wei\nAda <ada@example.edu>\nguest")
    assert (wei.link, ada.link, bool(guest.link)) == (None, None, True)
    for login, added in (("wei", wei), ("ada", ada)):
        session = sign_in(login)
        assert user_after(session) == added.user
        assert session.client.get(classroom.url("course", course)).status_code == 200


def test_a_name_that_two_people_have_must_be_made_clear(directory, add):
    directory.group("students", directory.person("wei"))
    local = classroom.person("wei")
    with pytest.raises(ValidationError, match="local:wei or directory:wei"):
        add("wei")
    assert add("local:wei")[0].user == local
    assert add("directory:wei")[0].user == user_after(sign_in("wei")) != local


def test_an_unused_invitation_does_not_stand_in_for_the_student(directory, add):
    (placeholder,) = add("wei")
    directory.group("students", directory.person("wei"))
    assert add("wei")[0].user == user_after(sign_in("wei")) != placeholder.user


def test_no_local_account_is_made_for_somebody_whom_the_directory_keeps_out(directory, outage, add):
    directory.person("ada")
    with pytest.raises(ValidationError, match="has no access here"):
        add("guest\nada")
    outage()
    with pytest.raises(ValidationError, match="cannot be reached"):
        add("ada")
    assert not Enrolment.objects.filter(role="student").exists()


def test_a_seat_that_a_teacher_gave_too_outlasts_its_group(directory, course, configure, add):
    seat = {"role": "student", "unit": course.unit.slug, "course": str(course.pk)}
    configure(groups=[seat | {"dn": slapd.group_dn("year 1")}])
    directory.group("year 1", directory.person("wei"), directory.person("ada"))
    sign_in("wei"), sign_in("ada"), add("wei")
    directory.group("year 1")
    recheck()
    assert Enrolment.objects.get(role="student").user.username == "wei"


@pytest.fixture
def root(db):
    return classroom.person("root", is_superuser=True)


def test_staff_are_found_in_the_directory_and_keep_what_was_given_here(directory, root):
    ito = directory.person("ito")
    directory.group("students", ito), directory.group("physicists", ito)
    physics = TeachingUnit.with_slug("physics")
    (added,) = staff.appoint(root, physics, "ito", "teacher")
    assert (added.user, added.link) == (user_after(sign_in("ito")), None)
    with pytest.raises(ValidationError, match="Remove them from the group"):
        staff.dismiss(root, physics, UnitMember.objects.get(user=added.user).pk)
    directory.group("physicists")
    recheck()
    assert unit_roles(added.user) == {"physics": "teacher"}


def test_a_teacher_loses_a_units_courses_with_its_group_and_regains_them(directory):
    ito = directory.person("ito")
    directory.group("physicists", ito), directory.group("linguists", ito)
    session = sign_in("ito")
    optics = create_course(user_after(session), TeachingUnit.with_slug("physics"), "Optics")
    for members, status in (((), 404), ((ito,), 200)):
        directory.group("physicists", *members)
        recheck()
        assert session.client.get(classroom.url("course", optics)).status_code == status


def test_a_group_gives_an_erased_student_no_seat_until_they_sign_in(
    directory, course, configure, root
):
    group = {"role": "student", "dn": slapd.group_dn("year 1")}
    other = create_course(root, TeachingUnit.with_slug("arts"), "Poetry")
    configure(groups=[group | {"unit": c.unit.slug, "course": str(c.pk)} for c in (course, other)])
    directory.group("year 1", directory.person("wei"))
    seats = Enrolment.objects.filter(user=(wei := user_after(sign_in("wei"))))
    erasure.erase(root, course.unit, wei)
    recheck()
    assert seats.get().course == other
    sign_in("wei")
    assert seats.count() == 2
