import shutil

import pytest

from tests.cies_app.classroom import PLAYBACK, person, signed_in, url
from tests.processes import Program, free_port
from tests.recordings import require
from tests.visitor import Visitor

pytestmark = [pytest.mark.cluster, pytest.mark.django_db(transaction=True)]

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr notice;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port};
        location / {{ proxy_pass {site}; }}
        location /cies-private/ {{ internal; alias {private}/; }}
    }}
}}
"""


def test_nginx_sends_ranges_to_those_whom_the_site_permits(
    teacher, assessed, live_server, settings, tmp_path
):
    require(shutil.which("nginx"), "nginx")
    settings.CIES = settings.CIES | {"DELIVERY": "nginx"}
    port, private = free_port(), settings.CIES["PRIVATE_ROOT"]
    (prefix := tmp_path / "nginx").mkdir()
    configuration = prefix / "nginx.conf"
    configuration.write_text(CONFIGURATION.format(port=port, site=live_server.url, private=private))

    def fetch(user, path):
        name = settings.SESSION_COOKIE_NAME
        cookie = f"{name}={signed_in(user).cookies[name].value}"
        return Visitor().open(f"http://127.0.0.1:{port}{path}", Cookie=cookie, Range="bytes=10-19")

    command = ("nginx", "-e", "stderr", "-p", prefix, "-c", configuration)
    with Program(tmp_path / "nginx.log", *command) as nginx:
        nginx.wait_for((prefix / "nginx.pid").exists)
        part = fetch(teacher, url("video", assessed))
        assert (part.status, part.body) == (206, PLAYBACK[10:20])
        assert part.headers["Content-Type"] == "video/mp4"
        assert "private" in part.headers["Cache-Control"]
        assert fetch(person("ada"), url("video", assessed)).status == 404
        assert fetch(teacher, f"/cies-private/{assessed.original.name}").status == 404
