import pytest
from django.core.exceptions import ValidationError

from cies_app.models import Enrolment
from cies_app.services import people
from tests.cies_app import classroom
from tests.cies_app.auth import slapd
from tests.cies_app.auth.visits import recheck, sign_in, user_after

pytestmark = pytest.mark.ldap


@pytest.fixture
def add(teacher, course):
    return lambda class_list: people.add_people(teacher, course, class_list)


def test_a_student_is_enrolled_before_their_first_sign_in(directory, course, add):
    directory.group("students", directory.person("wei"), directory.person("ada"))
    wei, ada, guest = add("wei\nAda <ada@example.edu>\nguest")
    assert (wei.token, ada.token, bool(guest.token)) == (None, None, True)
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
