import hashlib
import signal
from random import Random
from types import SimpleNamespace
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile

from cies_app.standalone.settings import servers
from cies_app.storage import private_storage
from cies_app.workers.runtime import files

pytestmark = pytest.mark.cluster

# Over the 8 MB from which boto3 sends a file in parts.
CONTENT = Random(1).randbytes(9 * 1024**2)


@pytest.fixture
def name(store, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("CIES_STORAGE_URL", store.new_place())
    settings.STORAGES = {**settings.STORAGES, "cies": servers.bucket()}
    settings.CIES = {"STORAGE": "cies"}
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    return private_storage.save("school/original", ContentFile(CONTENT))


def test_any_run_of_seeks_and_reads_gives_the_files_bytes(name):
    random = Random(2)
    with private_storage.open(name) as stored:
        assert (stored.size, stored.seek(0, 2), stored.read(1)) == (len(CONTENT), len(CONTENT), b"")
        for _ in range(20):
            start, first, second = (random.randrange(top) for top in (len(CONTENT), 10**5, 10**6))
            stored.seek(start)
            assert stored.read(first) + stored.read(second) == CONTENT[start:][: first + second]
    with stored.open():
        assert stored.read() == CONTENT
    with pytest.raises(FileNotFoundError):
        private_storage.open("school/nothing")


def test_a_read_goes_on_after_the_server_has_dropped_its_connection(name, store):
    with private_storage.open(name) as stored:
        start = stored.read(10)
        store.stop(signal.SIGKILL)
        store.start()
        assert start + stored.read() == CONTENT


def test_a_missing_bucket_is_made(store, monkeypatch):
    from cies_app.storage.s3 import PrivateBucket

    monkeypatch.setenv("CIES_STORAGE_URL", store.url.replace("/cies/", "/another/"))
    for _ in range(2):
        PrivateBucket(**servers.bucket()["OPTIONS"]).create_if_missing()

    assert "another" in {each["Name"] for each in store.client().list_buckets()["Buckets"]}


def requests_of_a_files_life(monkeypatch, url):
    """Each request that is sent to store, read and delete a small and a large file."""
    from cies_app.storage.s3 import PrivateBucket

    monkeypatch.setenv("CIES_STORAGE_URL", url)
    bucket, sent = PrivateBucket(**servers.bucket()["OPTIONS"]), []
    events = bucket.connection.meta.client.meta.events
    events.register("before-send", lambda request, **_: sent.append(request))
    bucket.create_if_missing()
    for content in (b"small", CONTENT):
        name = bucket.save("original", ContentFile(content))
        with bucket.open(name) as stored:
            assert stored.read() == content
        bucket.delete(name)
        assert not bucket.exists(name)
    return sent


def test_the_bucket_can_be_named_in_the_host(store, monkeypatch):
    monkeypatch.setenv("http_proxy", store.endpoint)
    monkeypatch.setenv("no_proxy", "")
    url = f"http://{store.KEY}:{store.SECRET}@{store.DOMAIN}/cies/hosted?addressing_style=virtual"

    sent = requests_of_a_files_life(monkeypatch, url)

    assert {urlsplit(each.url)[1:3] for each in sent} == {
        (f"cies.{store.DOMAIN}", path) for path in ("/", "/hosted/original")
    }


def test_over_tls_no_request_has_the_checksums_that_other_stores_refuse(store, monkeypatch):
    monkeypatch.setenv("AWS_CA_BUNDLE", str(store.ca_file))
    url = f"https://{store.KEY}:{store.SECRET}@127.0.0.1:{store.tls_port}/cies/secure"

    sent = requests_of_a_files_life(monkeypatch, url)

    assert any("partNumber" in each.url for each in sent)
    headers = " ".join(str(dict(each.headers)) for each in sent).lower()
    assert not any(word in headers for word in ("chunked", "checksum", "trailer", "streaming"))


def test_a_machine_fetches_an_original_once_and_drops_it_when_no_analysis_runs(db, name, tmp_path):
    submission = SimpleNamespace(pk=uuid4(), original=name, sha256="0" * 64)
    with pytest.raises(files.DamagedOriginal), files.kept_original(submission):
        pass
    submission.sha256 = hashlib.sha256(CONTENT).hexdigest()

    with files.kept_original(submission):
        private_storage.delete(name)
    with files.kept_original(submission) as path:
        files.tidy()
        assert path.read_bytes() == CONTENT

    assert not list(tmp_path.rglob("original*"))
