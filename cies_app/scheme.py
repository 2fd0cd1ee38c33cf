"""The grades that an assignment gives beyond qualified and unqualified. Levels run worst first.

A row or a level is identified by the wording that it had first, so its `id` outlasts every edit.
A `key` stands for one row, or a scale, with certain levels in a certain order: beside the same key
an index always means the same level. Grades, tallies and a model's heads are stored by key.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

# A key and the index of a level.
Place = tuple[str, int]


def _key(*ids: Any) -> str:
    """The same first wording has the same key, so that a copied assignment trains the same head."""
    return hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Scale:
    levels: tuple[str, ...]
    # The index of the lowest level that is qualified.
    pass_from: int
    # Empty until a level is reworded.
    first_levels: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """No row has this one, since a row needs a title."""
        return ""

    @property
    def level_ids(self) -> tuple[str, ...]:
        return self.first_levels or self.levels

    @property
    def key(self) -> str:
        return _key(self.level_ids, self.pass_from)

    def grade_at(self, level: int) -> str:
        return "qualified" if level >= self.pass_from else "unqualified"


@dataclass(frozen=True)
class RubricRow:
    title: str
    levels: tuple[str, ...]
    # What earns each level. Empty, or one for each.
    descriptions: tuple[str, ...] = ()
    # Each is empty until it is reworded.
    first_title: str = ""
    first_levels: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.first_title or self.title

    @property
    def level_ids(self) -> tuple[str, ...]:
        return self.first_levels or self.levels

    @property
    def key(self) -> str:
        return _key(self.id, self.level_ids)


Part = Scale | RubricRow


@dataclass(frozen=True)
class Scheme:
    scale: Scale | None = None
    rubric: tuple[RubricRow, ...] = ()

    @property
    def parts(self) -> dict[str, Part]:
        """The scale and the rows, by id."""
        return {part.id: part for part in (self.scale, *self.rubric) if part}

    def places_of(self, earlier: Iterable["Scheme"]) -> dict[Place, Place]:
        """Where each level of those schemes is in this one, if it still is."""
        here = {
            (part.id, level): (part.key, index)
            for part in self.parts.values()
            for index, level in enumerate(part.level_ids)
        }
        return {
            (key, index): here[part.id, level]
            for key, part in {p.key: p for each in earlier for p in each.parts.values()}.items()
            for index, level in enumerate(part.level_ids)
            if (part.id, level) in here
        }

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        scale = stored.get("scale")
        return cls(
            Scale(**_with_tuples(scale)) if scale else None,
            tuple(RubricRow(**_with_tuples(row)) for row in stored.get("rubric", ())),
        )


def _with_tuples(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(each) if isinstance(each, list) else each for name, each in stored.items()}
