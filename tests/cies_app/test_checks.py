import pytest
from django.core.checks import run_checks
from django.db import connection

PRIVATE = {"PRIVATE_ROOT": "/srv/private"}
urlpatterns = []


def findings():
    found = run_checks(tags=["cies"])
    assert all(finding.hint for finding in found)
    return [finding.id for finding in found]


def test_the_ready_made_site_passes():
    assert findings() == []


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({"CIES": "yes"}, "cies.E001"),
        ({"CIES": PRIVATE | {"ADAPTOR": "a.B"}}, "cies.E002"),
        ({"CIES": PRIVATE | {"MAX_UPLOAD_BYTES": "4 GB"}}, "cies.E003"),
        ({"CIES": PRIVATE | {"ADAPTER": "nowhere.Adapter"}}, "cies.E004"),
        ({"CIES": PRIVATE | {"ADAPTER": "cies_app.adapter.Adapter"}}, "cies.E004"),
        ({"CIES": PRIVATE | {"ADAPTER": "builtins.dict"}}, "cies.E004"),
        ({"CIES": {}}, "cies.E005"),
        ({"CIES": {"STORAGE": "vault"}}, "cies.E005"),
        ({"CIES": PRIVATE, "MEDIA_ROOT": "/srv"}, "cies.E006"),
        ({"CIES": PRIVATE, "STATICFILES_DIRS": [("prefix", "/srv")]}, "cies.E006"),
        ({"CIES": {"STORAGE": "default"}, "MEDIA_ROOT": "/srv"}, "cies.E006"),
        ({"CIES": PRIVATE | {"BROKER": "dramatiq.broker_of_mine"}}, "cies.E007"),
        ({"CIES": PRIVATE | {"BROKER": "dramatiq.__version__"}}, "cies.E007"),
        ({"ROOT_URLCONF": __name__}, "cies.E008"),
        ({"CIES": PRIVATE | {"UPLOAD_ROOT": "/www/in"}, "MEDIA_ROOT": "/www"}, "cies.E006"),
        ({"CIES": PRIVATE | {"DELIVERY": "apache"}}, "cies.E009"),
        ({"CIES": PRIVATE | {"DELIVERY": "signed_url"}}, "cies.E009"),
        ({"USE_TZ": False}, "cies.E011"),
        ({"CIES": PRIVATE | {"SITE_URL": "lms.example.edu"}}, "cies.E012"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(settings, changes, finding):
    for name, value in changes.items():
        setattr(settings, name, value)

    assert findings() == [finding]


def test_a_missing_middleware_is_named(settings):
    settings.MIDDLEWARE = [path for path in settings.MIDDLEWARE if "Csrf" not in path]

    assert findings() == ["cies.E010"]


def test_sqlite_with_deferred_transactions_gets_a_warning(monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "OPTIONS", {})

    assert findings() == ["cies.W001"]
