import json
import random
import sys
from base64 import b64decode
from contextlib import suppress
from importlib.util import find_spec

import pytest
from django.test import Client

from cies_app.auth.spnego import authenticator_in
from tests.cies_app import classroom
from tests.cies_app.auth import slapd
from tests.cies_app.auth.kdc import (
    OTHER_REALM,
    REALM,
    SERVICE,
    SERVICE_PASSWORD,
    SPNEGO,
    Realms,
    negotiating,
)
from tests.cies_app.auth.visits import present, recheck, sign_in, unit_roles, user_after
from tests.processes import run
from tests.recordings import require

pytestmark = pytest.mark.kerberos

WEI = f"wei@{REALM}"
AES256, AES128 = "aes256-cts-hmac-sha1-96", "aes128-cts-hmac-sha1-96"
MACHINE = (f"WEB$@{REALM}", 1, AES256, SERVICE_PASSWORD)


@pytest.fixture(scope="module")
def kdcs():
    require(slapd.program("krb5kdc") and slapd.program("kinit"), "MIT Kerberos")
    require(find_spec("gssapi") and find_spec("k5test"), "gssapi or k5test")
    realms = Realms()
    yield realms
    realms.stop()


@pytest.fixture
def realms(kdcs, directory, configure, monkeypatch):
    for name, value in kdcs.home.env.items():
        monkeypatch.setenv(name, value)
    configure("KERBEROS", keytab=kdcs.home.keytab, realms=[REALM])
    directory.group("physicists", directory.person("wei"))
    return kdcs


def is_refused(response):
    assert "Sign in with a password" in response.text
    return response.status_code == 403 and user_after(response) is None


@pytest.mark.parametrize("mechanism", [SPNEGO, "1.2.840.113554.1.2.2"])
def test_a_ticket_opens_the_account_that_the_password_does(realms, mechanism):
    browser = realms.context(WEI, mechanism=mechanism)
    response = present(browser.step(), next="/courses/new/")
    assert response.url == "/courses/new/"
    assert unit_roles(user_after(response)) == {"physics": "teacher"}
    assert user_after(response) == user_after(sign_in("wei"))
    browser.step(b64decode(response["WWW-Authenticate"].split()[1]))
    assert browser.complete, "the site has proved itself too"


def test_the_services_key_may_stand_under_other_names_first(realms, configure, tmp_path):
    names = (f"host/testserver@{REALM}", f"HTTP/alias@{REALM}", SERVICE)
    entries = [MACHINE, *((name, *MACHINE[1:]) for name in names)]
    configure("KERBEROS", keytab=realms.keytab(tmp_path / "keytab", *entries))
    assert user_after(present(realms.context(WEI).step())).username == "wei"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (MACHINE, "has no key for HTTP/"),
        ((SERVICE, 1, AES256, "another"), "export the keytab again"),
        ((SERVICE, 2, AES256, "another"), "an older key"),
        ((SERVICE, 1, AES128, SERVICE_PASSWORD), "encryption type"),
        ((f"HTTP/elsewhere@{REALM}", 1, AES256, "another"), "check the host name"),
    ],
)
def test_the_log_says_what_is_wrong_with_a_keytab_and_names_nobody(
    realms, configure, tmp_path, caplog, entry, cause
):
    configure("KERBEROS", keytab=realms.keytab(tmp_path / "keytab", entry))
    assert is_refused(present(realms.context(WEI).step()))
    assert cause in caplog.text
    assert not any(name in caplog.text for name in ("wei", REALM))


def test_the_log_says_what_is_wrong_with_a_token(realms, caplog):
    present(used := realms.context(WEI).step())
    for token, cause in [
        (used, "used before"),
        (b"NTLMSSP\0\1\0\0\0", "NTLM"),
        (realms.context(WEI, f"host/testserver@{REALM}").step(), "a service other than"),
        (realms.context(WEI).step()[:-8] + bytes(8), "damaged"),
    ]:
        caplog.clear()
        assert is_refused(present(token))
        assert cause in caplog.text


def test_without_a_ticket_the_password_form_follows(realms):
    assert classroom.url("single_sign_on") in Client().get("/accounts/sign-in/").text
    challenge = Client().get(classroom.url("single_sign_on"), {"next": "/courses/new/"})
    assert (challenge.status_code, challenge["WWW-Authenticate"]) == (401, "Negotiate")
    form = Client().get(challenge["Refresh"].partition("url=")[2]).text
    assert "Use your password" in form
    assert 'name="next" value="/courses/new/"' in form


def test_a_sign_in_leads_to_no_other_site(realms):
    assert present(realms.context(WEI).step(), next="//elsewhere.invalid/").url == "/"


def test_a_replayed_token_is_refused_also_by_another_machine(realms, monkeypatch):
    token = realms.context(WEI).step()
    assert user_after(present(token))
    assert is_refused(present(token))
    monkeypatch.setenv("KRB5RCACHETYPE", "none")
    unwrapped = token[token.index(b"\x60\x82", 2) :]
    assert authenticator_in(unwrapped) == authenticator_in(token)
    assert is_refused(present(token))
    assert is_refused(present(unwrapped))
    assert user_after(present(realms.context(WEI).step()))


def test_another_realm_is_refused_until_it_is_allowed(realms, directory, configure):
    namesake = f"wei@{OTHER_REALM}"
    assert is_refused(present(realms.context(namesake).step()))
    configure("KERBEROS", realms=[REALM, OTHER_REALM], principal_attribute="description")
    assert is_refused(present(realms.context(namesake).step()))
    directory.group("students", directory.person("guest", description=namesake))
    assert user_after(present(realms.context(namesake).step())).username == "guest"


def test_an_active_directory_account_is_not_opened_by_other_names(realms, directory, configure):
    def member(login, **more):
        own = {"sAMAccountName": login, "objectGUID": login, "userAccountControl": "512"}
        return directory.person(login, objectClass=["inetOrgPerson", "user"], **own, **more)

    configure(preset="active_directory")
    configure("KERBEROS", realms=[REALM, OTHER_REALM], principal_attribute="userPrincipalName")
    directory.group("students", ada := member("ada"))
    assert user_after(present(realms.context(f"ada@{REALM}").step())).username == "ada"
    assert is_refused(present(realms.context(f"ada@{OTHER_REALM}").step()))
    # A ticket with this name could now be either person's.
    directory.group("students", ada, member("eve", userPrincipalName="ada@example.edu"))
    assert is_refused(present(realms.context(f"ada@{REALM}").step()))


def test_only_the_persons_own_ticket_for_the_web_service_counts(realms):
    for other in ("wei/admin", "WEI", "nobody"):
        assert is_refused(present(realms.context(f"{other}@{REALM}").step()))
    assert is_refused(present(realms.context(WEI, f"host/testserver@{REALM}").step()))


def test_a_removed_member_is_refused_and_signed_out(realms, directory):
    session = present(realms.context(WEI).step())
    directory.group("physicists")
    recheck()
    assert user_after(session) is None
    assert is_refused(present(realms.context(WEI).step()))


def test_a_ticket_does_not_open_a_local_account_of_the_same_name(realms):
    local = classroom.person("wei")
    assert user_after(present(realms.context(WEI).step())) not in (local, None)


def test_a_ticket_is_not_enough_while_the_directory_is_down(realms, outage):
    outage()
    response = present(realms.context(WEI).step())
    assert (response.status_code, user_after(response)) == (503, None)
    assert "The directory cannot be reached" in response.text


def test_damaged_tokens_are_refused(realms):
    token = realms.context(WEI).step()
    altered = token[:-5] + bytes([token[-5] ^ 1]) + token[-4:]
    for damaged in (b"", b"NTLMSSP\0\1\0\0\0", token[:200], altered):
        assert is_refused(present(damaged))
    garbled = {"Authorization": "Negotiate \u00e9?"}
    assert is_refused(Client().get(classroom.url("single_sign_on"), headers=garbled))
    chance = random.Random(5)
    for _ in range(2000):
        mutant = bytearray(token)
        mutant[chance.randrange(len(token))] = chance.randrange(256)
        with suppress(ValueError):
            assert authenticator_in(bytes(mutant)) in mutant


def test_both_ways_in_work_in_a_host_whose_users_cannot_be_switched_off(
    realms, directory, settings, tmp_path
):
    directory.group("students", directory.person("ada"))
    ways_in = {name: settings.CIES[name] for name in ("LDAP", "KERBEROS")}
    visit = run(
        *(sys.executable, "-m", "tests.cies_app.auth.campus_visit"),
        negotiating(realms.context(WEI).step())["Authorization"],
        DJANGO_SETTINGS_MODULE="tests.cies_app.auth.campus_settings",
        CAMPUS_DATA=tmp_path,
        CAMPUS_SIGN_IN=json.dumps(ways_in, default=str),
    )
    assert visit.returncode == 0, visit.stderr
