import pytest
from django.conf import global_settings
from django.contrib.auth import authenticate
from django.contrib.auth.models import User

from cies_app.models import Assignment, Course
from cies_app.services import access
from cies_app.standalone.demo.seed import NEW_STUDENT, TEACHER, sample_course, seed_demo

pytestmark = pytest.mark.django_db


def test_each_printed_account_can_sign_in():
    accounts = seed_demo()
    signed_in = [authenticate(username=each.username, password=each.password) for each in accounts]
    printed = [TEACHER, NEW_STUDENT, "student02", "student06", "expert"]
    assert [user.username for user in signed_in] == printed


def test_all_accounts_are_plainly_samples_and_none_is_an_administrator():
    seed_demo()
    traits = User.objects.values_list("first_name", "is_staff", "is_superuser")
    assert set(traits) == {("Sample", False, False)}


def test_the_teacher_and_the_new_student_are_in_both_courses():
    seed_demo()
    for username, role in ((TEACHER, "teacher"), (NEW_STUDENT, "student")):
        seats = access.seats(User.objects.get(username=username))
        assert [seat.role for seat in seats.values()] == [role, role]


def test_a_second_start_keeps_the_visitors_changes_and_session(client):
    first = seed_demo()
    client.force_login(User.objects.get(username=TEACHER))
    sample_course("criteria").assignments.update(title="Renamed")

    assert seed_demo() == first
    assert (Course.objects.count(), Assignment.objects.count()) == (2, 3)
    assert {each.title for each in sample_course("criteria").assignments.all()} == {"Renamed"}
    assert client.get("/").status_code == 200


def test_the_printed_password_works_after_a_visitor_changed_it():
    seed_demo()
    teacher = User.objects.get(username=TEACHER)
    teacher.set_password("forgotten by tomorrow")
    teacher.save()
    assert authenticate(username=TEACHER, password=seed_demo()[0].password) == teacher


def test_each_data_folder_has_its_own_password(settings):
    first = seed_demo()[0].password
    settings.SECRET_KEY = "the key of another data folder"
    assert seed_demo()[0].password != first


def test_an_interrupted_start_is_made_good_by_the_next(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("cies_app.standalone.demo.seed.add_people", interrupt)
        with pytest.raises(KeyboardInterrupt):
            seed_demo()
    seed_demo()
    assert (Course.objects.count(), Assignment.objects.count()) == (2, 3)


def test_a_passwords_hash_fits_its_field(settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    seed_demo()
    stored = User.objects.get(username=TEACHER).password
    assert len(stored) <= User._meta.get_field("password").max_length


def test_the_teacher_enters_on_the_assignment_with_points(client):
    teacher, *_ = seed_demo()
    client.force_login(User.objects.get(username=TEACHER))
    assert client.get(teacher.page).context["assignment"].current_criteria().criteria.points
