import re
from types import SimpleNamespace

import pytest
from django.contrib.auth import get_user_model
from django.test import Client
from django.utils import timezone

from cies_app.lti.administration import links
from cies_app.lti.models import Registration, RegistrationLink
from cies_app.lti.platforms import may_name
from cies_app.models import AuditEntry, Course, TeachingUnit, UnitMember
from tests.cies_app import classroom
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.course_work import handed_in, later, release, seats
from tests.cies_app.lti.launching import LTI, STUDENT, TEACHER, is_refused, launch, visit

pytestmark = pytest.mark.lti

PAGE = "/lti/units/physics/"


@pytest.fixture
def root(lms):
    TeachingUnit.with_slug("physics")
    return classroom.signed_in(classroom.person("root", is_superuser=True))


@pytest.fixture
def address(lms, root, settings):
    settings.CIES = {**settings.CIES, "LTI": {}}
    page = root.post(PAGE, {"address": f"{lms.url}/my/courses.php"}, follow=True)
    return re.search("data-invitation>([^<]*)", page.text)[1]


def paste(lms, address, **changes):
    return Client().get(address, lms.registration_query() | changes)


def named(lms, **more):
    return {name: lms.registration()[name] for name in ("issuer", "client_id")} | more


def test_one_pasted_address_brings_launches_the_roster_and_grades(lms, product, address, root):
    assert "CIES is registered" in paste(lms, address).text
    assert "Not opened yet" in root.get(PAGE).text
    assert Client().get(lms.tool["jwks_uri"]).json()["keys"]
    assert lms.tool["redirect_uris"] == ["http://testserver/lti/launch/"]
    room = SimpleNamespace(teacher=user_after(visit(lms, "okafor")), course=Course.objects.get())
    later()
    assert seats() == {"Okafor": "teacher", "Wei": "student"}
    release(room, handed_in(lms, room), "qualified"), later()
    assert lms.gradebook() == {("a1", "wei"): 1}
    assert "Working" in root.get(PAGE).text
    assert AuditEntry.objects.filter(action="registered_lms").get().subject_name == lms.url


def test_canvas_may_install_it_again_and_share_its_issuer(lms, canvas, address, monkeypatch):
    """The issuer is this same server under its other name."""
    lms.issuer = lms.url.replace("127.0.0.1", "localhost")
    elsewhere = {"openid_configuration": f"{lms.issuer}/configuration?registration_token=x"}
    assert is_refused(paste(lms, address, **elsewhere))
    assert lms.requests == []
    monkeypatch.setattr("cies_app.lti.administration.registration.SHARED_ISSUERS", (lms.issuer,))
    assert paste(lms, address, **elsewhere).status_code == 200
    assert user_after(launch(lms, lms.message("wei", STUDENT) | {LTI + "deployment_id": "8:c"}))


def test_an_address_works_once_and_is_held_while_in_use(lms, address):
    with pytest.raises(ZeroDivisionError), links.used(address.split("/")[-2]):  # noqa: PT012
        assert is_refused(paste(lms, address))
        raise ZeroDivisionError
    assert paste(lms, address).status_code == 200
    Registration.objects.all().delete(), lms.requests.clear()
    assert is_refused(paste(lms, address))
    assert lms.requests == []


@pytest.mark.parametrize("fate", ["forged", "expired", "cancelled", "replaced", "maker demoted"])
def test_an_address_that_does_not_hold_fetches_nothing(lms, address, root, fate):
    if fate == "forged":
        address = f"/lti/register/{RegistrationLink.objects.get().pk.hex}.x/"
    elif fate == "expired":
        RegistrationLink.objects.update(expires_at=timezone.now())
    elif fate == "maker demoted":
        get_user_model().objects.update(is_superuser=False)
    else:
        root.post(PAGE, {"cancel" if fate == "cancelled" else "address": lms.url})
    assert is_refused(paste(lms, address))
    assert lms.requests == []


def test_a_wrong_configuration_registers_nothing_and_leaves_the_address_usable(lms, address):
    assert "Paste this address into your LMS" in Client().get(address).text
    for change in (
        {"issuer": lms.url[:-1]},
        {"issuer": f"{lms.url}/conf"},
        {"issuer": lms.url.replace("127.0.0.1", "localhost")},
        {"issuer": None},
        {"jwks_uri": "keys"},
        {"token_endpoint": None},
    ):
        lms.misconfigured = change
        assert is_refused(paste(lms, address)), change
    lms.misconfigured = {}
    assert is_refused(paste(lms, address, openid_configuration=f"{lms.url}/configuration#x"))
    assert is_refused(paste(lms, address, registration_token="a\r\nb"))
    lms.faults = {"/configuration": (302, {"Location": "/jwks"})}
    assert is_refused(paste(lms, address))
    assert set(lms.requests) == {"/configuration"}
    lms.faults = {"/registrations": (200, {})}
    assert "no new client ID" in paste(lms, address).text
    lms.faults = {}
    assert "This token is unknown" in paste(lms, address, registration_token="old").text
    assert not Registration.objects.exists()
    assert paste(lms, address).status_code == 200


def test_only_a_platform_on_this_machine_may_name_this_machine(lms):
    assert may_name(lms.url, f"{lms.url}/jwks")
    assert not may_name("https://lms.invalid", f"{lms.url}/jwks")


def test_a_registration_cannot_replace_a_platform_in_the_settings(lms, root):
    link = links.make(get_user_model().objects.get(), TeachingUnit.with_slug("physics"), lms.url)
    assert is_refused(paste(lms, classroom.url("lti_register", links.token_of(link))))
    root.post(PAGE, named(lms, remove="1"))
    assert user_after(launch(lms, lms.message("wei", STUDENT)))


def test_a_units_administrator_sees_the_state_and_admits_nothing(lms, address):
    dean = classroom.person("dean")
    UnitMember.objects.create(
        unit=TeachingUnit.with_slug("physics"), user=dean, role="administrator"
    )
    client = classroom.signed_in(dean)
    assert "/lti/register/" not in client.get(PAGE).text
    paste(lms, address)
    assert lms.url in client.get(PAGE).text
    for form in ({"address": lms.url}, {"cancel": lms.url}, named(lms, remove="1")):
        assert client.post(PAGE, form).status_code == 404
    assert launch(lms, lms.message("okafor", TEACHER)).client.get(PAGE).status_code == 404


@pytest.mark.parametrize("typed", ["", "http://lms.invalid", "https://a;b.invalid", "a\0", "["])
def test_an_odd_address_is_refused_on_the_form(root, typed):
    assert "Give the address of the LMS" in root.post(PAGE, {"address": typed}).text


def test_removing_a_platform_shuts_its_way_in_and_keeps_its_courses(lms, address, root):
    paste(lms, address), launch(lms, lms.message("wei", STUDENT))
    root.post(PAGE, named(lms, remove="1"))
    assert is_refused(Client().get("/lti/login/", lms.login_request(lms.message("wei", STUDENT))))
    assert Course.objects.count() == 1


def test_the_page_shows_what_is_stuck_and_names_no_student(lms, canvas, room, root):
    canvas.published = False
    release(room, handed_in(lms, room), "qualified"), visit(lms, "okafor")
    lms.faults = {"/members": (503, {})}
    later()
    launch(lms, lms.message("wei", STUDENT) | {LTI + "deployment_id": "8"})
    page = root.get(PAGE).text
    for words in ("Needs attention", "wrong deployment", "unpublished", "roster of 1 course"):
        assert words in page
    assert "Wei" not in page
    launch(lms, lms.message("wei", STUDENT))
    assert "wrong deployment" not in root.get(PAGE).text


def test_the_connection_can_be_tested_before_any_launch_has_made_the_unit(lms, root):
    TeachingUnit.objects.filter(slug="physics").delete()
    assert "lets CIES use each service" in root.post(PAGE, named(lms), follow=True).text
    lms.faults = {"/jwks": (500, {}), "/token": (400, {})}
    page = root.post(PAGE, named(lms), follow=True).text
    assert "keys of the LMS cannot be fetched" in page
    assert "Sending grades: The LMS does not let CIES" in page
