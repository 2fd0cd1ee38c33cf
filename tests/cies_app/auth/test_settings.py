import json
import sys

import pytest
from django.core import checks

from cies_app.standalone.settings.sign_in_file import read_sign_in
from grading.errors import BadInput
from tests.cies_app.auth.conftest import RULES
from tests.processes import run

LDAP = {"url": "ldaps://127.0.0.1", "user_base": "dc=edu", "group_base": "dc=edu", "groups": RULES}
KERBEROS = {"keytab": __file__, "realms": ["EXAMPLE.EDU"]}
WITHOUT_EXTRAS = """
import sys
for name in "ldap django_auth_ldap gssapi pylti1p3 jwt jwcrypto".split():
    sys.modules[name] = None
from django.core.management import execute_from_command_line
execute_from_command_line(["manage.py", "check"])
"""


def findings(settings, **keys):
    settings.CIES = {**settings.CIES, **keys}
    found = checks.run_checks(tags=["cies"], include_deployment_checks=True)
    return " ".join(f"{each.msg} {each.hint}" for each in found if each.id[6] in "12")


@pytest.mark.ldap
@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"LDAP": LDAP | {"URL": "x"}}, 'Did you mean "url"?'),
        ({"LDAP": LDAP | {"groups": []}}, 'lacks "groups"'),
        ({"LDAP": LDAP | {"url": "https://127.0.0.1"}}, "ldaps://"),
        ({"LDAP": LDAP | {"url": "ldap://127.0.0.1", "start_tls": False}}, "unencrypted"),
        ({"LDAP": LDAP | {"start_tls": "no"}}, "true or false"),
        ({"LDAP": LDAP | {"preset": "ad"}}, "active_directory"),
        ({"LDAP": LDAP | {"ca_file": "absent.pem"}}, "PEM file"),
        ({"LDAP": LDAP | {"bind_dn": "cn=cies"}}, 'Add "bind_password"'),
        ({"LDAP": LDAP | {"user_filter": "objectClass=person"}}, "brackets"),
        ({"LDAP": LDAP | {"groups": [{"dn": "staff", "role": "student"}]}}, "distinguished"),
        ({"LDAP": LDAP | {"groups": [{"dn": "cn=a,dc=org", "role": "student"}]}}, "group_base"),
        ({"LDAP": LDAP | {"groups": [{"dn": "cn=a,dc=edu", "role": "teacher"}]}}, "no unit"),
        ({"KERBEROS": KERBEROS}, "without a directory"),
        ({"LDAP": LDAP, "KERBEROS": KERBEROS | {"realms": "A"}}, "square brackets"),
        ({"LDAP": LDAP, "KERBEROS": KERBEROS | {"realms": ["A", "B"]}}, "principal_attribute"),
        ({"LDAP": LDAP, "KERBEROS": KERBEROS | {"keytab": "absent"}}, "cannot be read"),
        ({"RATE_LIMITS": {"rest": (1, 1)}}, "api"),
        ({"RATE_LIMITS": {"api": "600/m"}}, "[600, 60]"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(settings, extras, keys, advice):
    assert advice in findings(settings, **keys)


@pytest.mark.ldap
def test_a_host_is_told_what_to_add(settings, extras):
    assert findings(settings, LDAP=LDAP, KERBEROS=KERBEROS, RATE_LIMITS={"api": False}) == ""
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "SignIn" not in name]
    assert "SignInMiddleware" in findings(settings)
    settings.AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
    assert "AccountBackend" in findings(settings)


def test_the_site_loads_without_the_extras_and_names_each_that_it_needs(tmp_path):
    checked = run(
        *(sys.executable, "-c", WITHOUT_EXTRAS),
        DJANGO_SETTINGS_MODULE="cies_app.standalone.settings",
        CIES_DATA=tmp_path,
        CIES_LDAP=json.dumps(LDAP),
        CIES_KERBEROS=json.dumps(KERBEROS),
        CIES_LTI="{}",
    )
    assert "Traceback" not in checked.stderr
    for extra in ("ldap", "kerberos", "lti"):
        assert f'pip install "cies[{extra}]"' in checked.stderr


def test_the_environment_overrides_the_file_key_by_key(tmp_path, monkeypatch):
    file = tmp_path / "sign-in.toml"
    assert read_sign_in(file) == {}
    file.write_text('[ldap]\nurl = "a"\npreset = "b"\n[rate_limits]\napi = [5, 60]')
    monkeypatch.setenv("CIES_LDAP", '{"url": "c"}')
    monkeypatch.setenv("CIES_LDAP_BIND_PASSWORD", "d")
    assert read_sign_in(file) == {
        "LDAP": {"url": "c", "preset": "b", "bind_password": "d"},
        "RATE_LIMITS": {"api": [5, 60]},
    }


@pytest.mark.parametrize(
    ("text", "cause"), [("[ldap", "not TOML"), ("[saml]", "its sections"), (None, "cannot be read")]
)
def test_a_bad_file_is_named(tmp_path, monkeypatch, text, cause):
    monkeypatch.setenv("CIES_SIGN_IN", str(file := tmp_path / "own.toml"))
    if text:
        file.write_text(text)
    with pytest.raises(BadInput, match=f"own.toml: .*{cause}"):
        read_sign_in(tmp_path / "sign-in.toml")
