"""A web machine and worker machines, as processes that share servers and no folder."""

import re
import signal
from contextlib import ExitStack, suppress
from email import message_from_string
from io import BytesIO
from itertools import count
from urllib.request import Request
from urllib.response import addinfourl

import psutil

from tests.processes import CIES, Program, Site, run, wait_for
from tests.visitor import Visitor

PASSWORD = "an old password"
SECRET_KEY = "".join(f"{number:x}" for number in range(100, 130))


def seed(data, step, **variables):
    """What this function of seeding.py prints."""
    script = f"from tests.cluster import seeding; seeding.{step}()"
    done = run(*CIES, "manage", "--data", data, "shell", "--no-imports", "-c", script, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip().removeprefix("/")


class WorkerMachine(Program):
    def __init__(self, data, *queues, prefix=(), **variables):
        self.data = data
        options = [part for queue in queues for part in ("--queue", queue)]
        command = [*prefix, *CIES, "worker", "--data", data, "--name", data.name, *options]
        super().__init__(data.with_name(f"{data.name}.log"), *command, **variables)

    def worker(self, queue):
        return psutil.Process(int(self.printed(rf"The cies_{queue} worker is process (\d+)")))

    def lose_power(self):
        top = psutil.Process(self.process.pid)
        every = [top, *top.children(recursive=True)]
        # All stand still first, or a worker would hand its job back as its supervisor dies.
        for how in (signal.SIGSTOP, signal.SIGKILL):
            for process in every:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(how)
        self.process.wait()


class Installation(ExitStack):
    def __init__(self, folder, postgres, store, broker, **variables):
        super().__init__()
        self.folder, self.postgres, self.store, self.broker = folder, postgres, store, broker
        self.variables = {
            "CIES_DATABASE_URL": postgres.new_database(),
            "CIES_STORAGE_URL": store.new_place(),
            "CIES_BROKER_URL": broker.url,
            "CIES_SECRET_KEY": SECRET_KEY,
            **variables,
        }
        self.programs = []
        self._numbers = count(1)

    def __enter__(self):
        try:
            self.site = self._keep(Site(self.folder / "web", "--no-workers", **self.variables))
            self.assignment = self.site.url + seed(self.site.data, "a_class", **self.variables)
            self.student = self.visitor("wzhang")
        except BaseException:
            self.close()
            raise
        return self

    def _keep(self, program):
        self.programs.append(self.enter_context(program))
        return program

    def visitor(self, login):
        return Visitor().sign_in(self.site.url, login, PASSWORD)

    def classmates(self):
        """Each signed in already, which spares the hashing of passwords."""
        for key in seed(self.site.data, "signed_in_students", **self.variables).split():
            student, request = Visitor(), Request(self.site.url)
            answer = message_from_string(f"Set-Cookie: cies_session={key}")
            student.cookies.extract_cookies(addinfourl(BytesIO(), answer, self.site.url), request)
            yield student

    def add_worker(self, name, *queues, **options):
        return self._keep(WorkerMachine(self.folder / name, *queues, **self.variables, **options))

    def another_take(self, recording):
        """The same MP4 with a box of padding, since the same bytes would be the same hand-in."""
        take = self.folder / "Wei Zhang on pendulums.mp4"
        padding = b"\0\0\0\x10free" + next(self._numbers).to_bytes(8)
        take.write_bytes(recording.read_bytes() + padding)
        return take

    def hand_in(self, recording, student=None):
        """The receipt's key."""
        page = (student or self.student).hand_in(self.assignment, self.another_take(recording))
        key = re.search(r"/submissions/([^/]+)/$", page.url)
        assert key, f"{page.status} {page.text}\n{self.output}"
        return key[1]

    def query(self, sql, *parameters):
        return self.postgres.query(sql, *parameters, url=self.variables["CIES_DATABASE_URL"])

    @property
    def output(self):
        return "\n".join(program.output for program in self.programs)

    def wait_for(self, sql, *parameters):
        """Until the query gives a true value."""
        return wait_for(
            lambda: self.query(sql, *parameters)[0][0], lambda: self.output, every_seconds=0.5
        )

    def wait_until_idle(self):
        self.wait_for("SELECT count(*) = 0 FROM cies_app_job WHERE state IN ('waiting', 'running')")

    def stored(self):
        return self.store.names_at(self.variables["CIES_STORAGE_URL"])
