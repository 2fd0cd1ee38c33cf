"""What people do at the sign-in page, and what the workers do meanwhile."""

from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from cies_app.models import OutsideAccount, UnitMember
from cies_app.signals import housekeeping
from tests.cies_app import classroom
from tests.cies_app.auth.kdc import negotiating
from tests.cies_app.auth.slapd import password_of


def sign_in(login, password=None, path="/accounts/sign-in/"):
    form = {"username": login, "password": password_of(login) if password is None else password}
    return Client().post(path, form)


def present(token, **query):
    return Client().get(classroom.url("single_sign_on"), query, headers=negotiating(token))


def user_after(response):
    """Whom that browser's session belongs to now, or None."""
    user = get_user(response.client)
    return user if user.is_authenticated else None


def recheck():
    OutsideAccount.objects.update(next_check_at=timezone.now())
    housekeeping.send(None)


def unit_roles(user):
    return dict(UnitMember.objects.filter(user=user).values_list("unit__slug", "role"))
