"""The folder that holds all of a one-machine site's state, and each other machine's own."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from grading.errors import BadInput

DEFAULT_SITE = user_data_path("cies") / "site"
DEFAULT_DEMO = user_data_path("cies") / "demo"


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "site.sqlite3"

    @property
    def media(self) -> Path:
        return self.path / "media"

    @property
    def scratch(self) -> Path:
        """Files on their way to `media`: on the same disk, so that they arrive by a rename."""
        return self.path / "scratch"

    @property
    def demo_accounts(self) -> Path:
        """What the sign-in page lists. Its presence marks the folder as a demo's."""
        return self.path / "demo_accounts.json"

    @property
    def is_demo(self) -> bool:
        return self.demo_accounts.exists()

    @property
    def has_served(self) -> bool:
        return (self.path / "served").exists()

    def mark_served(self) -> None:
        (self.path / "served").touch()

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.media.mkdir(mode=0o700, exist_ok=True)
        self.scratch.mkdir(mode=0o700, exist_ok=True)
        self.database.touch(mode=0o600)

    def secret(self, name: str) -> str:
        """Made on first use, and readable by its owner alone."""
        file = self.path / name
        with FileLock(self.path / "secrets.lock"):
            if not file.exists():
                self.keep_secret(name, secrets.token_urlsafe(40).encode())
        return file.read_text("utf-8").strip()

    def keep_secret(self, name: str, secret: bytes) -> None:
        with NamedTemporaryFile(dir=self.path, delete=False) as draft:
            draft.write(secret)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(self.path / name)

    def forget_secret(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def empty_scratch(self) -> None:
        """Uploads that a killed site left half done. Workers look after their own folder."""
        for path in self.scratch.iterdir():
            if not path.is_dir():
                path.unlink(missing_ok=True)
            elif not path.name.startswith("cies-worker-"):
                shutil.rmtree(path, ignore_errors=True)

    @contextmanager
    def occupy(self, *, demo: bool, role: str = "site") -> Iterator[None]:
        """Hold the folder for one running site. A demo and a real site never share a folder."""
        lock = FileLock(self.path / f"{role}.lock", blocking=False)
        try:
            self._match_purpose(demo=demo)
            self.create()
            lock.acquire()
        except Timeout:
            raise BadInput(
                self.path, "another CIES is running on this data folder; stop it, or use --data"
            ) from None
        except OSError as error:
            raise BadInput(
                self.path, f"cannot keep data here ({error.strerror}); choose a folder with --data"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def _match_purpose(self, *, demo: bool) -> None:
        if demo == self.is_demo:
            return
        if not demo:
            raise BadInput(
                self.path, "holds a demo, whose passwords are public; choose another with --data"
            )
        if self.database.exists():
            raise BadInput(
                self.path,
                "holds a real site, which the demo never opens; choose another with --data",
            )
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.demo_accounts.write_text("[]", "utf-8")
