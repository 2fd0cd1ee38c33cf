import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client, RequestFactory

from cies_app.auth.attempts import address_of
from cies_app.models import RateCount
from cies_app.services.shared import rate_limits
from cies_app.signals import housekeeping
from tests.cies_app import classroom

RIGHT = "an old password"


@pytest.fixture
def limit(db, settings):
    return lambda **limits: setattr(settings, "CIES", {**settings.CIES, "RATE_LIMITS": limits})


def pass_time(seconds):
    RateCount.objects.update(ends_at=F("ends_at") - timedelta(seconds=seconds))


def allowed(spenders):
    try:
        return bool(rate_limits.spend_each(spenders))
    except rate_limits.RateLimited:
        return False


def sign_in(login, password, address="192.0.2.1", browser=None, path="/accounts/sign-in/"):
    form = {"username": login, "password": password}
    return (browser or Client()).post(path, form, REMOTE_ADDR=address)


def test_a_limit_says_how_long_to_wait_and_ends_then(limit):
    limit(upload=(2, 600))
    rate_limits.spend("upload", 1), rate_limits.spend("upload", 1), rate_limits.spend("upload", 2)
    pass_time(200)
    with pytest.raises(rate_limits.RateLimited) as refused:
        rate_limits.spend("upload", 1)
    assert 300 < int(refused.value.headers["Retry-After"]) <= 400
    pass_time(refused.value.retry_after)
    assert allowed({"upload": 1})


def test_a_use_is_allowed_exactly_when_each_of_its_limits_has_room(limit):
    limits = {"upload": (3, 9000), "api": (5, 9000)}
    limit(**limits)
    chance, used = random.Random(7), []
    for _ in range(80):
        names = chance.sample(sorted(limits), chance.randint(1, 2))
        spenders = {name: chance.randrange(5) for name in names}
        has_room = all(used.count(use) < limits[use[0]][0] for use in spenders.items())
        assert allowed(spenders) == has_room
        used += spenders.items() if has_room else []


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_do_not_pass_the_limit(limit):
    limit(api=(7, 9000))

    def request(_):
        try:
            return allowed({"api": 1})
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(request, range(24))) == 7


def test_a_limit_can_be_switched_off(limit):
    limit(api=None)
    assert allowed({"api": 1})
    assert not RateCount.objects.exists()


def test_housekeeping_clears_only_periods_that_have_ended(limit, unit):
    rate_limits.spend("api", 1), rate_limits.spend("upload", 1)
    pass_time(61)
    housekeeping.send(None)
    assert RateCount.objects.count() == 1


@pytest.mark.parametrize("path", ["/accounts/sign-in/", "/admin/login/"])
def test_guessing_ends_in_429_even_for_the_right_password(limit, path):
    limit(sign_in=(3, 300))
    classroom.person("wei", is_staff=True)
    for spelling in ("wei", "WEI", "\uff57ei"):
        assert sign_in(spelling, "a guess", path=path).status_code == 200
    refused = sign_in("wei", RIGHT, path=path)
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 300
    assert "too many attempts" in refused.text
    assert sign_in("wei", RIGHT, "192.0.2.2", path=path).status_code == 302


def test_a_stranger_cannot_lock_out_a_browser_that_has_signed_in_before(limit):
    limit(sign_in=(2, 300), sign_in_account=(3, 300), sign_in_address=(2, 300))
    classroom.person("wei"), classroom.person("stranger")
    own, strangers = Client(), Client()
    sign_in("wei", RIGHT, browser=own), own.post("/accounts/sign-out/")
    sign_in("stranger", RIGHT, browser=strangers)
    guesses = [sign_in("wei", "a guess", f"192.0.2.{n}", strangers) for n in (1, 1, 1, 2, 3)]
    assert [guess.status_code for guess in guesses] == [200, 200, 429, 200, 429]
    assert sign_in("wei", RIGHT, browser=own).status_code == 302
    # Whoever sits down at that browser has no more guesses than anybody else.
    assert [sign_in("wei", "x", browser=own).status_code for _ in range(3)] == [200, 200, 429]


def test_a_namesakes_many_browsers_share_one_limit(limit):
    limit(sign_in_account=(2, 300))
    classroom.person("Wei")
    browsers = [sign_in("Wei", RIGHT).client for _ in range(3)]
    assert [sign_in("wei", "x", browser=each).status_code for each in browsers] == [200, 200, 429]


def test_a_campus_behind_one_address_is_limited_by_its_failures_alone(limit):
    limit(sign_in_address=(2, 300))
    classroom.person("wei")
    assert {sign_in("wei", RIGHT).status_code for _ in range(5)} == {302}
    assert [sign_in(name, "a guess").status_code for name in "abc"] == [200, 200, 429]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "198.51.100.9", "192.0.2.1"),
        (1, "", "192.0.2.1"),
        (1, "203.0.113.5, 198.51.100.9", "198.51.100.9"),
        (2, "made up, 203.0.113.5:4711, 198.51.100.9", "203.0.113.5"),
        (1, "[2001:db8::5]:4711", "2001:db8::/64"),
        (1, "::ffff:203.0.113.5", "203.0.113.5"),
        (1, "nonsense", "unknown"),
    ],
)
def test_only_the_sites_own_proxies_are_believed(limit, proxies, forwarded, address):
    limit(proxies=proxies)
    request = RequestFactory().get("/", REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR=forwarded)
    assert address_of(request) == address


def test_no_wait_is_longer_after_the_clock_steps_back(limit):
    limit(upload=(1, 600))
    rate_limits.spend("upload", 1)
    assert rate_limits.is_first_use("nonce", timedelta(minutes=10))
    pass_time(-24 * 3600)
    allowed({"upload": 1})
    with pytest.raises(rate_limits.RateLimited) as refused:
        rate_limits.spend("upload", 1)
    assert refused.value.retry_after <= 600
    assert not rate_limits.is_first_use("nonce", timedelta(minutes=10))
