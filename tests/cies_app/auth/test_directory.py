import socket
from io import StringIO

import pytest
from django.contrib.auth import authenticate, get_user_model
from django.core.management import CommandError, call_command

from cies_app.auth.directory import rules_of
from cies_app.models import Enrolment, TeachingUnit, UnitMember
from cies_app.services.directory.admission import connected
from cies_app.services.directory.settings import directory_options
from cies_app.signals import housekeeping
from tests.cies_app import classroom
from tests.cies_app.auth import slapd
from tests.cies_app.auth.conftest import RULES
from tests.cies_app.auth.slapd import password_of
from tests.cies_app.auth.visits import recheck, sign_in, unit_roles, user_after
from tests.servers import certificate

pytestmark = pytest.mark.ldap

DOWN = "The directory cannot be reached"
NO_ACCESS = "Your account has no access"


@pytest.fixture
def wei(directory):
    directory.group("students", dn := directory.person("wei"))
    return dn


@pytest.mark.parametrize("address", ["url", "tls_url"])
def test_a_member_signs_in_over_tls_in_any_letter_case(directory, wei, configure, address):
    configure(url=getattr(directory, address))
    user = user_after(sign_in("wei"))
    assert (user.username, user.get_full_name()) == ("wei", "Wei Zh\u0101ng")
    assert user.email == "wei@example.edu"
    assert not (user.has_usable_password())
    assert not (user.is_staff)
    assert not (unit_roles(user))
    assert user_after(sign_in(" WEI", password_of("wei"))) == user


def test_a_wrong_or_empty_password_is_refused(wei):
    for password in ("wrong", "", " ", "\0"):
        assert user_after(sign_in("wei", password)) is None
        assert authenticate(username="wei", password=password) is None
    with connected(directory_options()) as people:
        assert not people.accepts(people.find("uid", "wei"), "")
    assert not get_user_model().objects.exists()


def test_somebody_in_no_listed_group_gets_no_account(directory):
    directory.group("caterers", directory.person("ada"))
    assert NO_ACCESS not in sign_in("ada", "wrong").text
    refused = sign_in("ada")
    assert (refused.status_code, NO_ACCESS in refused.text) == (403, True)
    assert not get_user_model().objects.exists()


def test_filter_characters_in_a_name_stay_text(directory, wei):
    for name in ("*", "w*", "wei)(uid=*", "*)(|(uid=wei", r"\77ei", "%(user)s", "we\u00adi"):
        response = sign_in(name, password_of("wei"))
        assert (response.status_code, user_after(response)) == (200, None)
    odd = r"o'b*(%s), \x"
    directory.group("students", directory.person(odd))
    assert user_after(sign_in(odd)).username == odd


@pytest.mark.parametrize("address", ["url", "tls_url"])
def test_an_untrusted_certificate_is_refused(directory, wei, configure, tmp_path, address):
    trusted, url = directory.ca_file, getattr(directory, address)
    for changes in (
        {"url": url, "ca_file": certificate(tmp_path, "another")},
        {"url": url, "ca_file": ""},
        {"url": url.replace("127.0.0.1", slapd.UNCERTIFIED_HOST), "ca_file": trusted},
    ):
        configure(**changes)
        response = sign_in("wei")
        assert (response.status_code, user_after(response)) == (503, None)


def test_a_directory_that_is_down_says_so_and_withdraws_nothing(directory, outage, caplog):
    directory.group("physicists", directory.person("okafor"))
    session, local = sign_in("okafor"), classroom.person("root")
    outage()
    for path in ("/accounts/sign-in/", "/admin/login/"):
        refused = sign_in("okafor", path=path)
        assert (refused.status_code, DOWN in refused.text) == (503, True)
    assert user_after(sign_in("root", "an old password")) == local
    recheck()
    assert unit_roles(user_after(session)) == {"physics": "teacher"}
    assert "SERVER_DOWN" in caplog.text
    assert "okafor" not in caplog.text


@pytest.mark.parametrize("scheme", ["ldap", "ldaps"])
def test_a_directory_that_never_answers_is_given_up(directory, configure, scheme):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        configure(url=f"{scheme}://127.0.0.1:{silent.getsockname()[1]}", timeout_seconds=1)
        assert DOWN in sign_in("wei").text


def test_a_second_server_stands_in_for_the_first(directory, wei, configure):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        configure(url=f"ldaps://127.0.0.1:{closed.getsockname()[1]} {directory.tls_url}")
        assert user_after(sign_in("wei"))


@pytest.mark.parametrize("fault", ["bind_password", "user_base", "group_base"])
def test_a_wrong_setting_withdraws_nothing(wei, configure, fault):
    session = sign_in("wei")
    mistyped = f"ou=mistyped,{slapd.ROOT}"
    configure(**{fault: mistyped})
    if fault == "group_base":
        configure(groups=[{"dn": f"cn=students,{mistyped}", "role": "student"}])
    recheck()
    assert user_after(session)
    assert DOWN in sign_in("wei").text


def test_groups_give_roles_in_several_units_also_through_other_groups(directory):
    okafor = directory.person("okafor")
    directory.group("physicists", okafor), directory.group("linguists", okafor)
    directory.group("deans", directory.group("senate", okafor))
    session = sign_in("okafor")
    assert unit_roles(user_after(session)) == {"physics": "administrator", "languages": "teacher"}
    directory.group("senate"), directory.group("linguists")
    housekeeping.send(None)
    assert len(unit_roles(user_after(session))) == 2, "not due yet"
    recheck()
    assert unit_roles(user_after(session)) == {"physics": "teacher"}


def test_a_removed_member_loses_the_open_session_and_cannot_sign_in(directory, wei):
    session = sign_in("wei")
    user = user_after(session)
    directory.group("students")
    recheck()
    assert not get_user_model().objects.get().is_active
    assert NO_ACCESS in sign_in("wei").text
    directory.group("students", wei)
    assert user_after(sign_in("wei")) == user
    assert user_after(session) is None


def test_the_directory_takes_back_only_what_it_gave(directory, unit):
    directory.group("linguists", okafor := directory.person("okafor"))
    user = user_after(sign_in("okafor"))
    for slug in ("physics", unit.slug):
        UnitMember.objects.create(user=user, unit=TeachingUnit.with_slug(slug))
    directory.group("deans", okafor)
    recheck()
    assert unit_roles(user)["physics"] == "administrator"
    directory.root.delete_s(okafor)
    recheck()
    assert unit_roles(user) == {"physics": "teacher", unit.slug: "teacher"}


def test_an_account_that_an_administrator_switched_off_stays_off(directory, wei):
    sign_in("wei")
    get_user_model().objects.update(is_active=False)
    for members in ([], [wei]):
        directory.group("students", *members)
        recheck()
        assert user_after(sign_in("wei")) is None


def test_a_group_can_enrol_in_a_course_of_its_unit(directory, wei, course, configure):
    rule = {"dn": slapd.group_dn("year 1"), "role": "student", "course": str(course.pk)}
    directory.group("year 1", wei)
    configure(groups=[*RULES, rule | {"unit": "another"}])
    session = sign_in("wei")
    assert session.client.get(classroom.url("course", course)).status_code == 404
    configure(groups=[*RULES, rule | {"unit": course.unit.slug}])
    recheck()
    assert session.client.get(classroom.url("course", course)).status_code == 200
    directory.group("year 1")
    recheck()
    assert session.client.get(classroom.url("course", course)).status_code == 404


def test_a_directory_account_never_takes_over_a_local_one(wei):
    local = classroom.person("Wei", email="wei@example.edu", is_superuser=True)
    user = user_after(sign_in("Wei", password_of("wei")))
    assert user != local
    assert not user.is_superuser
    assert user_after(sign_in("Wei", "an old password")) == local


def test_an_account_follows_its_entry_and_not_its_name(directory, wei):
    first = user_after(sign_in("wei"))
    directory.root.rename_s(wei, "uid=weiz")
    directory.group("students", f"uid=weiz,{slapd.PEOPLE}", directory.person("wei"))
    assert user_after(sign_in("weiz", password_of("wei"))) == first
    assert user_after(sign_in("wei")) not in (first, None)


def test_an_administrator_can_tie_a_local_account_to_its_entry(wei):
    local, shown = classroom.person("w.zhang"), StringIO()
    with pytest.raises(CommandError, match="no local account"):
        call_command("cies_directory", "link", "wei", stdout=shown)
    call_command("cies_directory", "link", "wei", account="w.zhang", stdout=shown)
    assert "cn=students" in shown.getvalue()
    assert user_after(sign_in("wei")) == local
    assert user_after(sign_in("w.zhang", "an old password")) is None


def test_the_preset_for_active_directory_reads_its_attributes(directory, configure):
    configure(preset="active_directory")
    attributes = {"sAMAccountName": "ALovelace", "objectGUID": b"\xff\0(*" * 4}
    ada = directory.person("ada", objectClass=["inetOrgPerson", "user"], **attributes)
    directory.group("students", ada), directory.change(ada, userAccountControl="512")
    session = sign_in("alovelace", password_of("ada"))
    recheck()
    assert user_after(session).username == "alovelace"
    directory.change(ada, userAccountControl="514")
    recheck()
    assert user_after(session) is None


def test_posix_groups_count_too(directory, configure):
    configure(group_type="posix")
    directory.person("ada")
    dn = slapd.group_dn("physicists")
    directory.add(dn, objectClass="posixGroup", gidNumber="500", memberUid="ada")
    assert unit_roles(user_after(sign_in("ada"))) == {"physics": "teacher"}


def test_with_a_hosts_adapter_groups_admit_and_the_roster_stays_empty(directory, settings):
    settings.CIES = {**settings.CIES, "ADAPTER": "tests.cies_app.auth.adapter.NoCourses"}
    directory.group("physicists", directory.person("okafor"))
    user = user_after(sign_in("okafor"))
    assert [(rule.unit, rule.role) for rule in rules_of(user)] == [("physics", "teacher")]
    assert not (UnitMember.objects.exists())
    assert not (Enrolment.objects.exists())
