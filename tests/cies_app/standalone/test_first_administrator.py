import pytest
from django.contrib.auth.models import User

from cies_app.standalone.accounts.first_administrator import welcome_path
from tests.visitor import PASSWORD

pytestmark = pytest.mark.django_db


def details(password=PASSWORD):
    return {"username": "head", "password1": password, "password2": password}


def test_a_new_site_says_where_to_start_without_showing_the_link(client):
    link = welcome_path()
    page = client.get("/", follow=True).text

    assert "no administrator yet" in page
    assert link not in page


def test_a_wrong_link_creates_nobody(client):
    welcome_path()

    assert client.post("/first-administrator/wrong/", details()).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_refused_and_the_link_still_works(client):
    link = welcome_path()

    assert "too common" in client.post(link, details("password")).text
    assert client.post(link, details()).status_code == 302
    assert User.objects.get().is_superuser


def test_a_used_link_stays_dead_when_the_administrator_is_deleted(client):
    link = welcome_path()
    client.post(link, details())
    User.objects.all().delete()

    assert client.get(link).status_code == 404
    assert client.get(welcome_path()).status_code == 200


def test_the_first_administrator_is_asked_for_an_address(client):
    link = welcome_path()

    assert 'type="email"' in client.get(link).text
    assert "valid email" in client.post(link, details() | {"email": "head@"}).text
    client.post(link, details() | {"email": "head@school.test"})
    assert User.objects.get().email == "head@school.test"
