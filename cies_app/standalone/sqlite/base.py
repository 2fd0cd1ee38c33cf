"""SQLite, with a queue for one process's writers.

Left to SQLite they sleep and try again, so in a rush newcomers overtake those who have waited
longest, until these fail.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Lock
from typing import Any

from django.db.backends.sqlite3 import base

from cies_app.right_of_way import goes_first, waiting

WRITES = re.compile(r"BEGIN IMMEDIATE|INSERT|UPDATE|DELETE")

# Only the head of the line waits for the turn, so the desk, which skips the line, follows it.
_line, _turn = Lock(), Lock()


class _Cursor(base.SQLiteCursorWrapper):
    database: "DatabaseWrapper"

    def execute(self, query: str, params: Any = None) -> Any:
        with self.database.in_turn(writes=bool(WRITES.match(query))):
            return super().execute(query, params)


class DatabaseWrapper(base.DatabaseWrapper):
    _has_turn = False

    @contextmanager
    def in_turn(self, *, writes: bool = False) -> Iterator[None]:
        """A turn lasts until no transaction is open."""
        if writes and not self._has_turn:
            with waiting(), nullcontext() if goes_first() else _line:
                # One whose turn does not come is left to SQLite's own wait.
                self._has_turn = _turn.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"])
        try:
            yield
        finally:
            if self._has_turn and not self.connection.in_transaction:
                self._end_turn()

    def _end_turn(self) -> None:
        self._has_turn = False
        _turn.release()

    def create_cursor(self, name: str | None = None) -> Any:
        cursor = self.connection.cursor(factory=_Cursor)
        cursor.database = self
        return cursor

    def commit(self) -> None:
        with self.in_turn():
            super().commit()

    def rollback(self) -> None:
        with self.in_turn():
            super().rollback()

    def close(self) -> None:
        try:
            super().close()
        finally:
            if self._has_turn:
                self._end_turn()
