"""A host's web server and worker, as its own administrator would start them."""

import socket
import sys
from contextlib import contextmanager, suppress

from tests.processes import Program, free_port, run

MANAGE = (sys.executable, "-m", "django")


@contextmanager
def host(name, worker_command, logs, **variables):
    own = {"DJANGO_SETTINGS_MODULE": f"tests.hosts.{name}.settings", **variables}
    enrol = f"from tests.hosts.{name}.enrol import enrol_everyone; enrol_everyone()"
    for command in (["check", "--fail-level=WARNING"], ["migrate"], ["shell", "-c", enrol]):
        done = run(*MANAGE, *command, **own)
        assert done.returncode == 0, done.stderr
    address = ("127.0.0.1", free_port())

    def answers():
        with suppress(ConnectionError), socket.create_connection(address):
            return True

    serve = ("runserver", "--noreload", "--insecure", address[1])
    with (
        Program(logs / "web.log", *MANAGE, *serve, **own) as web,
        Program(logs / "worker.log", *MANAGE, *worker_command, **own) as worker,
    ):
        web.wait_for(answers)
        yield f"http://127.0.0.1:{address[1]}/", worker
