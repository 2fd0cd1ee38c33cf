import pytest
from django.test import Client
from django.urls import reverse

from tests.cies_app.classroom import person


def sign_in(login, password="an old password"):
    return Client().post(reverse("login"), {"username": login, "password": password})


@pytest.mark.parametrize("typed", ["Ada@School.test", "S1024", "WEI@school.test"])
def test_a_name_or_an_address_signs_in_in_any_letter_case(typed):
    person("ada@school.test"), person("s1024", email="Wei@School.test")
    assert sign_in(typed).status_code == 302
    assert sign_in(typed, "another password").status_code == 200


def test_what_two_accounts_share_signs_in_only_the_one_that_it_spells_exactly():
    sam, other = (person(login, email="home@school.test") for login in ("sam", "Sam"))
    assert [sign_in(each).status_code for each in ("home@school.test", "SAM")] == [200, 200]
    assert [sign_in(each).wsgi_request.user for each in ("sam", "Sam")] == [sam, other]


def test_a_name_and_its_address_share_one_limit_on_guesses(settings):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"sign_in": (2, 300)}}
    person("s1024", email="wei@school.test")
    guesses = [sign_in(each, "wrong") for each in ("s1024", "wei@school.test", "wei@school.test")]
    assert [each.status_code for each in guesses] == [200, 200, 429]
