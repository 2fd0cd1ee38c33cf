"""The settings that name a cluster's servers."""

import sys

import pytest

from cies_app.standalone.settings import servers
from grading.errors import BadInput
from tests.cluster.installation import SECRET_KEY
from tests.processes import CIES, free_port, run

PASSWORD = "s3cret"


def cluster_on(port):
    server = f"cies:{PASSWORD}@127.0.0.1:{port}"
    return {
        "CIES_DATABASE_URL": f"postgresql://{server}/cies",
        "CIES_STORAGE_URL": f"http://{server}/cies",
        "CIES_BROKER_URL": f"redis://{server}",
        "CIES_SECRET_KEY": SECRET_KEY,
    }


@pytest.mark.parametrize("on_a_cluster", [False, True])
def test_djangos_deployment_check_is_clean(tmp_path, on_a_cluster):
    done = run(
        *(sys.executable, "manage.py", "check", "--deploy"),
        CIES_DATA=tmp_path,
        CIES_URL="https://videos.school.example",
        **(cluster_on(free_port()) if on_a_cluster else {}),
    )

    assert done.stdout == "System check identified no issues (2 silenced).\n", done.stderr


@pytest.mark.parametrize(
    ("read", "variable", "url"),
    [
        (servers.database, "CIES_DATABASE_URL", f"mysql://cies:{PASSWORD}@db/cies"),
        (servers.database, "CIES_DATABASE_URL", f"postgresql://cies:{PASSWORD}/x@db/cies"),
        (servers.broker_url, "CIES_BROKER_URL", f"kafka://:{PASSWORD}@broker"),
        (servers.bucket, "CIES_STORAGE_URL", "https://s3.school.example/cies"),
        (servers.bucket, "CIES_STORAGE_URL", f"https://key:{PASSWORD}@s3.school.example"),
        (servers.bucket, "CIES_STORAGE_URL", f"https://k:{PASSWORD}@s3/b?addressing_style=host"),
        (servers.shared_secret_key, "CIES_SECRET_KEY", PASSWORD),
    ],
)
def test_a_wrong_setting_is_named_and_not_repeated(monkeypatch, read, variable, url):
    monkeypatch.setenv(variable, url)

    with pytest.raises(BadInput, match=variable) as refusal:
        read()

    assert PASSWORD not in str(refusal.value)


def test_keys_may_hold_any_character(monkeypatch):
    monkeypatch.setenv("CIES_STORAGE_URL", "https://k:a%2Fb+c@s3.example:9000/bin/a/b?region=eu-1")

    options = servers.bucket()["OPTIONS"]

    names = ("endpoint_url", "secret_key", "bucket_name", "location", "region_name")
    assert [options[name] for name in names] == [
        *("https://s3.example:9000", "a/b+c", "bin", "a/b", "eu-1")
    ]


@pytest.mark.parametrize(
    ("place", "style"),
    [
        ("s3.school.example/cies", "path"),
        ("s3.school.example/cies?region=eu-1&addressing_style=virtual", "virtual"),
        ("s3.oss-cn-hangzhou.aliyuncs.com/cies", "virtual"),
        ("cos.ap-beijing.myqcloud.com/cies-125", "virtual"),
        ("cos.ap-beijing.myqcloud.com/cies-125?addressing_style=path", "path"),
    ],
)
def test_a_bucket_is_addressed_as_its_store_wants(monkeypatch, place, style):
    monkeypatch.setenv("CIES_STORAGE_URL", f"https://key:secret@{place}")

    assert servers.bucket()["OPTIONS"]["client_config"].s3 == {"addressing_style": style}


def test_a_worker_that_cannot_reach_a_site_says_so_in_one_line(tmp_path):
    unreachable = cluster_on(free_port())
    without_storage = {**unreachable, "CIES_STORAGE_URL": ""}

    for variables, cause in [(unreachable, "refused"), (without_storage, "holds no site")]:
        done = run(*CIES, "worker", "--data", tmp_path, **variables)
        [line] = done.stderr.splitlines()
        assert (done.returncode, cause in line, PASSWORD in line) == (2, True, False)


def test_the_demo_never_uses_a_real_sites_servers(tmp_path):
    (tmp_path / "demo_accounts.json").write_text("[]")
    script = "from cies_app.standalone.settings import *; print(DATABASES, CIES)"

    done = run(sys.executable, "-c", script, CIES_DATA=tmp_path, **cluster_on(free_port()))

    assert "sqlite3" in done.stdout
    assert not any(word in done.stdout for word in ("postgresql", "'STORAGE'", "'BROKER'"))
