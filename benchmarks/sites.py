"""A real site on loopback with a synthetic course, for the benchmarks that load one. Linux only."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from tests.cluster.installation import SECRET_KEY, WorkerMachine
from tests.processes import CIES, Site, run
from tests.servers import ObjectStore, Postgres, Redis

SAMPLES = Path(__file__).resolve().parents[1] / "cies_app/standalone/demo/samples"
WORKER_NICENESS = 13


class _Postgres(Postgres):
    def command(self) -> list[Any]:
        """As compose.yaml sets it: each of the web server's threads can hold a connection."""
        return [*super().command(), "-c", "max_connections=500"]


@dataclass(frozen=True)
class RunningSite:
    web: Any
    # The program that supervises the workers: `web` itself, on one machine.
    machine: Any
    variables: dict[str, str]

    def call(self, function: str, *arguments: Any) -> Any:
        """A function of `site_course.py`, run with the site's own settings."""
        script = (
            "import json; from benchmarks import site_course; "
            f"print(json.dumps(site_course.{function}(*{arguments!r})))"
        )
        shell = ("shell", "--no-imports", "-c", script)
        done = run(*CIES, "manage", "--data", self.web.data, *shell, **self.variables)
        if done.returncode:
            raise SystemExit(done.stderr)
        return json.loads(done.stdout)

    def worker(self, queue: str) -> psutil.Process:
        pattern = rf"The cies_{queue} worker is process (\d+)"
        return psutil.Process(int(self.machine.printed(pattern)))

    def await_models(self) -> None:
        for queue in ("preview", "grading", *(["sound"] if self.variables else [])):
            self.machine.printed(rf"(The cies_{queue} worker has loaded its models)")


@contextmanager
def running_site(cluster: bool = False) -> Iterator[RunningSite]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="cies-benchmark-")))
        if not cluster:
            web = stack.enter_context(Site(folder / "site"))
            yield RunningSite(web, web, {})
            return
        variables = {
            "CIES_DATABASE_URL": stack.enter_context(_Postgres()).new_database(),
            "CIES_STORAGE_URL": stack.enter_context(ObjectStore()).url,
            "CIES_BROKER_URL": stack.enter_context(Redis()).url,
            "CIES_SECRET_KEY": SECRET_KEY,
        }
        web = stack.enter_context(Site(folder / "web", "--no-workers", **variables))
        machine = stack.enter_context(WorkerMachine(folder / "worker", **variables))
        # The weight that compose.yaml gives it, where Linux shares the CPU by session.
        with suppress(FileNotFoundError):
            Path(f"/proc/{machine.process.pid}/autogroup").write_text(str(WORKER_NICENESS))
        yield RunningSite(web, machine, variables)


def take(recording: bytes, number: int) -> bytes:
    """An MP4 that plays the same and hashes differently: it ends in a numbered `free` box."""
    return recording + b"\0\0\0\x10free" + number.to_bytes(8)
