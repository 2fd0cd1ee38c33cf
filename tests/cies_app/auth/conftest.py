from importlib.util import find_spec

import pytest

from tests.cies_app.auth import slapd
from tests.recordings import require

RULES = [
    {"dn": slapd.group_dn("students"), "role": "student"},
    {"dn": slapd.group_dn("physicists"), "role": "teacher", "unit": "physics"},
    {"dn": "CN=Deans, OU=Groups, DC=Example, DC=Edu", "role": "administrator", "unit": "physics"},
    {"dn": slapd.group_dn("linguists"), "role": "teacher", "unit": "languages"},
]


@pytest.fixture(scope="session")
def directory_server(tmp_path_factory):
    require(slapd.program("slapd") and slapd.program("openssl"), "slapd or openssl")
    require(find_spec("django_auth_ldap"), "django-auth-ldap")
    server = slapd.Slapd(tmp_path_factory.mktemp("slapd"))
    yield server
    server.stop()


@pytest.fixture
def configure(settings):
    def configure(section="LDAP", **changes):
        settings.CIES = {
            **settings.CIES,
            section: {**(settings.CIES.get(section) or {}), **changes},
        }

    return configure


@pytest.fixture
def directory(directory_server, unit, configure):
    directory_server.empty()
    configure(
        url=directory_server.url,
        ca_file=directory_server.ca_file,
        bind_dn=slapd.SERVICE,
        bind_password=slapd.SERVICE_PASSWORD,
        user_base=slapd.PEOPLE,
        group_base=slapd.GROUPS,
        groups=RULES,
        timeout_seconds=120,
    )
    return directory_server


@pytest.fixture
def outage(directory):
    """Call it to stop the server for the rest of the test."""
    yield directory.stop
    directory.stop()
    directory.start()


@pytest.fixture
def extras():
    require(find_spec("django_auth_ldap") and find_spec("gssapi"), "django-auth-ldap or gssapi")
