"""The preset and Kerberos against a real domain controller, which takes long to provision."""

from datetime import UTC, datetime
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from django.test import Client

from cies_app.services.directory.rostering import accounts_of
from tests.cies_app import classroom
from tests.cies_app.auth.kdc import OTHER_REALM, REALM
from tests.cies_app.auth.samba import (
    DISABLED,
    NORMAL_ACCOUNT,
    PASSWORD,
    PEOPLE,
    STUDENTS,
    DomainController,
)
from tests.cies_app.auth.slapd import ROOT
from tests.cies_app.auth.visits import present, recheck, user_after
from tests.recordings import require

pytestmark = [pytest.mark.ldap, pytest.mark.kerberos]

WEI, ADA = rf"cn=Zhang\, Wei (7B),{PEOPLE}", f"cn=Ada,{PEOPLE}"
PRINCIPAL_NAME = "w.zhang@school.example"
SPELLINGS = ("Wei", r"CAMPUS\wei", r"example.edu\WEI", "wei@Example.edu", PRINCIPAL_NAME)
NEVER = 2**63 - 1
SECONDS_FROM_1601_TO_1970 = 11_644_473_600


@pytest.fixture(scope="module")
def controller():
    require(find_spec("django_auth_ldap") and find_spec("gssapi"), "django-auth-ldap or gssapi")
    with DomainController() as server:
        server.add(PEOPLE, objectClass="organizationalUnit")
        server.account(f"cn=cies,cn=users,{ROOT}", "cies")
        server.account(WEI, "Wei", givenName="Wei", sn="Zh\u0101ng")
        server.account(ADA, "ada")
        form = server.add(f"cn=7B,cn=users,{ROOT}", objectClass="group", member=[WEI, ADA])
        server.keytab = server.join("WEB", "HTTP/testserver")
        machine = f"cn=WEB,cn=computers,{ROOT}"
        server.add(STUDENTS, objectClass="group", member=[form, machine])
        yield server


@pytest.fixture(autouse=True)
def domain(controller, unit, configure, monkeypatch):
    controller.change(WEI, userPrincipalName=PRINCIPAL_NAME, accountExpires=str(NEVER))
    controller.change(WEI, userAccountControl=str(NORMAL_ACCOUNT))
    configure(
        preset="active_directory",
        url=controller.url,
        ca_file=controller.ca_file,
        bind_dn=f"cn=cies,cn=users,{ROOT}",
        bind_password=PASSWORD,
        user_base=ROOT,
        group_base=ROOT,
        groups=[{"dn": STUDENTS, "role": "student"}],
        timeout_seconds=120,
    )
    configure("KERBEROS", keytab=controller.keytab, realms=[REALM])
    monkeypatch.setenv("KRB5_CONFIG", str(controller.krb5_conf))
    monkeypatch.setenv("KRB5RCACHEDIR", str(controller.folder))
    return controller


def sign_in(login, password=PASSWORD, browser=None):
    form = {"username": login, "password": password}
    return (browser or Client()).post("/accounts/sign-in/", form)


def in_hours(hours):
    seconds = int(datetime.now(UTC).timestamp()) + hours * 3600 + SECONDS_FROM_1601_TO_1970
    return str(seconds * 10**7)


def test_each_spelling_of_a_name_is_one_account():
    (user,) = {user_after(sign_in(spelling)) for spelling in SPELLINGS}
    assert (user.username, user.get_full_name()) == ("wei", "Wei Zh\u0101ng")
    assert set(accounts_of(SPELLINGS, lambda _: None).values()) == {user}
    call_command("cies_directory", "show", r"CAMPUS\wei", stdout=(shown := StringIO()))
    assert STUDENTS in shown.getvalue()


def test_an_address_on_a_class_list_means_the_owner_of_the_mailbox(domain):
    domain.change(WEI, mail="ada@example.edu")
    try:
        (user,) = accounts_of(["ada@example.edu"], lambda _: None).values()
    finally:
        domain.change(WEI, mail="w.zhang@example.edu")
    assert user.username == "wei"


def test_another_domains_name_is_not_the_namesake_here(configure):
    configure("RATE_LIMITS", sign_in=False)
    for login in (
        *(r"PARTNER\wei", "wei@partner.edu", "wei@sub.example.edu", "wei@edu", r"EXAMPLE\wei"),
        *(r"\wei", "wei@", "CAMPUS\\", r"CAMPUS\w*", r"*\wei", "wei@*", r"CAMPUS\wei@partner.edu"),
        *("w.zhang", "wei@school.example", "wei)(cn=*@example.edu", "WEB$"),
    ):
        response = sign_in(login)
        assert (response.status_code, user_after(response)) == (200, None), login


def test_a_name_with_a_domain_opens_no_local_account():
    classroom.person("wei")
    for login in (r"CAMPUS\wei", r"PARTNER\wei"):
        assert user_after(sign_in(login, "an old password")) is None


def test_all_spellings_share_one_count_of_guesses(configure):
    configure("RATE_LIMITS", sign_in=[len(SPELLINGS), 300], sign_in_address=[7, 300])
    own = sign_in(PRINCIPAL_NAME).client
    own.post("/accounts/sign-out/")
    assert {sign_in(spelling, "a guess").status_code for spelling in SPELLINGS} == {200}
    assert {sign_in(spelling).status_code for spelling in SPELLINGS} == {429}
    assert user_after(sign_in("ada"))
    assert user_after(sign_in(r"CAMPUS\wei", browser=own))


def test_a_name_that_nobody_has_is_limited_alike(configure):
    configure("RATE_LIMITS", sign_in=[2, 300])
    logins = ("nobody", r"CAMPUS\nobody", "nobody@example.edu")
    assert [sign_in(login).status_code for login in logins] == [200, 200, 429]


@pytest.mark.parametrize(
    "ending",
    [{"accountExpires": in_hours(-1)}, {"userAccountControl": str(NORMAL_ACCOUNT | DISABLED)}],
    ids=["expired", "disabled"],
)
def test_an_account_that_ends_loses_its_session_its_password_and_its_ticket(domain, ending):
    session, token = sign_in("wei"), domain.context("wei").step()
    assert user_after(session)
    domain.change(WEI, **ending)
    recheck()
    assert user_after(session) is None
    assert user_after(sign_in("wei")) is None
    assert user_after(present(token)) is None
    domain.change(WEI, accountExpires="0", userAccountControl=str(NORMAL_ACCOUNT))
    assert user_after(sign_in("wei"))


def test_an_account_that_ends_later_stays(domain):
    session = sign_in("wei")
    domain.change(WEI, accountExpires=in_hours(2))
    recheck()
    assert user_after(session)


def test_a_joined_machines_keytab_takes_a_persons_ticket_and_no_computers(domain):
    keys = Path(domain.keytab).read_bytes()
    assert keys.index(b"WEB$") < keys.index(b"HTTP")
    assert user_after(present(domain.context("wei").step())).username == "wei"
    assert user_after(present(domain.context("WEB$").step())) is None


def test_with_several_realms_a_ticket_finds_its_account_whatever_the_principal_name(
    domain, configure
):
    configure("KERBEROS", realms=[REALM, OTHER_REALM], principal_attribute="userPrincipalName")
    # The one has another name there, and the other has none.
    for login in ("wei", "ada"):
        assert user_after(present(domain.context(login).step())).username == login
