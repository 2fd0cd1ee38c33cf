"""Running counts of an assignment's hand-ins, so that no page counts them row by row."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple
from uuid import UUID

from cies_app.models import Tally

QUEUE = "queue"
OVERVIEW = "overview"
NOBODY = "nobody"


class Kind(NamedTuple):
    """All that the queue's filters tell apart, but the marker. Each is a field of `QueueEntry`."""

    counts: bool
    state: str
    verdict: str
    late: bool
    look_closely: bool
    has_problems: bool


def marker_topic(marker_key: Any) -> str:
    return f"{QUEUE} of {marker_key}"


def entry(topic: str, *key: Any) -> list[str]:
    return [topic, json.dumps(key)]


def add(assignment_id: UUID, changes: Counter[tuple[str, ...]]) -> None:
    """By topic and key. A row that another transaction holds gets a twin in place of a wait."""
    pending = {name: change for name, change in changes.items() if change}
    if not pending:
        return
    held = Tally.objects.select_for_update(skip_locked=True).filter(
        assignment=assignment_id,
        topic__in={topic for topic, _ in pending},
        key__in={key for _, key in pending},
    )
    merged = []
    for row in held:
        if (name := (row.topic, row.key)) in pending:
            pending[name] += row.size
            merged.append(row.pk)
    Tally.objects.filter(pk__in=merged).delete()
    Tally.objects.bulk_create(
        Tally(assignment_id=assignment_id, topic=topic, key=key, size=size)
        for (topic, key), size in pending.items()
        if size
    )


def read(assignment_ids: Collection[UUID], topic: str) -> dict[UUID, Counter[tuple[Any, ...]]]:
    rows = Tally.objects.filter(assignment__in=assignment_ids, topic=topic)
    sums: dict[UUID, Counter[tuple[Any, ...]]] = defaultdict(Counter)
    for assignment_id, key, size in rows.values_list("assignment", "key", "size"):
        sums[assignment_id][tuple(json.loads(key))] += size
    return {each: +sums[each] for each in assignment_ids}


def kinds(assignment_ids: Collection[UUID], topic: str = QUEUE) -> dict[UUID, Counter[Kind]]:
    return {
        assignment_id: Counter({Kind(*key): size for key, size in sizes.items()})
        for assignment_id, sizes in read(assignment_ids, topic).items()
    }
