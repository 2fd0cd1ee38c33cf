"""Rows to and from JSON lines, by the models as some migrations left them.

So a later release, whose models have moved on, still reads them and then migrates as usual.
"""

import json
from base64 import b64encode
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cies_app.standalone.backup.manifest import flush

ROWS_AT_ONCE = 200
# None means anything on another machine, and a session is a key to an account.
NOT_KEPT = {"django_session", "cies_app_sentform", "cies_app_worker"}

Node = tuple[str, str]


def models_after(migrations: Iterable[Node]) -> dict[str, Any]:
    """By table."""
    state = MigrationLoader(None).project_state(list(migrations))
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if not model._meta.proxy and model._meta.db_table not in NOT_KEPT
    }


def dump(model: Any, path: Path) -> int:
    """The first line names the columns. Returns the number of rows."""
    columns = [field.attname for field in model._meta.local_concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*columns)
    written = 0
    with path.open("w", encoding="utf-8") as file:
        print(json.dumps(columns), file=file)
        for row in rows.iterator(ROWS_AT_ONCE):
            print(json.dumps(row, default=_as_text), file=file)
            written += 1
        flush(file)
    return written


def _as_text(value: Any) -> str:
    """Django's own encoder would cut a time to milliseconds."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def load(model: Any, path: Path) -> None:
    """Past the models, whose saving would stamp each row with today's date."""
    quote = connection.ops.quote_name
    by_column = {field.attname: field for field in model._meta.local_concrete_fields}
    with path.open(encoding="utf-8") as file, connection.cursor() as cursor:
        fields = [by_column[column] for column in json.loads(next(file))]
        insert = "INSERT INTO {} ({}) VALUES ({})".format(
            quote(model._meta.db_table),
            ", ".join(quote(field.column) for field in fields),
            ", ".join(["%s"] * len(fields)),
        )
        while lines := list(islice(file, ROWS_AT_ONCE)):
            cursor.executemany(insert, [_prepared(fields, json.loads(line)) for line in lines])


def _prepared(fields: list[Any], row: list[Any]) -> list[Any]:
    return [
        field.get_db_prep_save(None if value is None else field.to_python(value), connection)
        for field, value in zip(fields, row, strict=True)
    ]
