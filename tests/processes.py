"""Real sites and workers as processes of their own. They are watched through /proc."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.recordings import require

ROOT = Path(__file__).resolve().parents[1]
CIES = [sys.executable, "-m", "cies_app.standalone"]
PATIENCE_SECONDS = 600


def wait_for(condition, explain=lambda: "", every_seconds=0.05):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain. {explain()}"
        time.sleep(every_seconds)
    return result


def environment(**changes):
    """Nothing of a developer's own site reaches a test's, but the models are shared."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name == "CIES_MODELS" or not name.startswith(("CIES_", "DJANGO_SETTINGS_MODULE"))
    }
    return kept | {name: str(value) for name, value in changes.items()}


def run(*command, **variables):
    return subprocess.run(
        [str(part) for part in command],
        env=environment(**variables),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def query(database, sql, *parameters):
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        return connection.execute(sql, parameters).fetchall()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_alive(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


class Program:
    """A long-running command with no terminal, whose output goes to a file."""

    def __init__(self, log, *command, **variables):
        require(Path("/proc/self/stat").exists(), "/proc")
        self._log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [str(part) for part in command],
                env=environment(**variables),
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # As a service has: its engines then yield to its pages, and not to other tests.
                start_new_session=True,
                # A shell's background job ignores Ctrl-C, and its children would too.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, condition):
        def met():
            assert self.process.poll() is None, f"It has ended.\n{self.output}"
            return condition()

        return wait_for(met, lambda: self.output)

    def printed(self, pattern):
        """What the pattern's group last matched, once it has."""
        return self.wait_for(lambda: re.findall(pattern, self.output))[-1]

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_SECONDS)


class Site(Program):
    """`cies serve` or `cies demo`, on a port that the system chooses unless one is given."""

    def __init__(self, data, *options, command="serve", port=0, **variables):
        self.data = data
        log = data.with_name(f"{data.name}.log")
        super().__init__(log, *CIES, command, "--data", data, "--port", port, *options, **variables)
        try:
            self.port = int(self.printed(r"http://127\.0\.0\.1:(\d+)/\n"))
            self.url = f"http://127.0.0.1:{self.port}/"
            if "--no-workers" not in options:
                self.workers()
        except BaseException:
            self.stop()
            raise

    def worker(self, queue):
        return int(self.printed(rf"The cies_{queue} worker is process (\d+)"))

    def workers(self):
        return [self.worker(queue) for queue in ("preview", "grading", "sound", "playback")]

    def query(self, sql, *parameters):
        return query(self.data / "site.sqlite3", sql, *parameters)

    def has_torch_loaded(self):
        return "libtorch" in Path(f"/proc/{self.process.pid}/maps").read_text()
