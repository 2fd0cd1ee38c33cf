"""What a backup holds, with a hash of each file. It is written last, so it marks a whole backup."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from grading.errors import BadInput

BACKUP_FORMAT = 1
MANIFEST = "manifest.json"
COPY_BYTES = 1024**2
SECRET_KEY, SIGN_IN = "secret_key", "sign-in.toml"
# The folders: rows as JSON lines, the private storage, and hand-ins that await their receipt.
TABLES, MEDIA, UPLOADS = "tables", "media", "uploads"


@dataclass(frozen=True)
class Manifest:
    created_at: str
    # The rows have the shape that these migrations gave them. Each is [app, name].
    migrations: list[list[str]]
    # How many, by table.
    rows: dict[str, int]
    # SHA-256, by path in the backup.
    files: dict[str, str]
    # What the site itself lacked, and so the backup too: the cause, by name.
    gaps: dict[str, str]
    format: int = BACKUP_FORMAT

    @property
    def summary(self) -> str:
        files = len(self.names_in(MEDIA)) + len(self.names_in(UPLOADS))
        return f"{sum(self.rows.values()):,} rows and {files:,} files, as of {self.created_at}"

    def names_in(self, folder: str) -> list[str]:
        start = f"{folder}/"
        return [name.removeprefix(start) for name in self.files if name.startswith(start)]

    def write(self, backup: Path) -> None:
        content = asdict(self)
        with (draft := backup / f"{MANIFEST}.draft").open("w", encoding="utf-8") as file:
            json.dump({**content, "sha256": _digest_of(content)}, file, indent=1)
            flush(file)
        draft.replace(backup / MANIFEST)

    @classmethod
    def read(cls, backup: Path) -> Self:
        try:
            content = json.loads((backup / MANIFEST).read_bytes())
            if content["format"] > BACKUP_FORMAT:
                raise BadInput(backup, "was written by a newer CIES; upgrade this one")
            if content.pop("sha256") != _digest_of(content):
                raise ValueError
            return cls(**content)
        except (FileNotFoundError, NotADirectoryError):
            raise BadInput(backup, f"is no backup, or an unfinished one: no {MANIFEST}") from None
        except OSError as error:
            raise BadInput(backup, f"cannot be read ({error.strerror})") from None
        except (ValueError, KeyError, TypeError):
            raise BadInput(backup / MANIFEST, "is damaged") from None

    def verify(self, backup: Path) -> None:
        for name, expected in self.files.items():
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise BadInput(backup / MANIFEST, "names a file outside the backup")
            try:
                with (backup / name).open("rb") as file:
                    if sha256_of(file) != expected:
                        raise BadInput(backup / name, "has changed since the backup was made")
            except OSError as error:
                raise BadInput(backup / name, f"cannot be read ({error.strerror})") from None


def sha256_of(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def flush(file: IO[Any]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _digest_of(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
