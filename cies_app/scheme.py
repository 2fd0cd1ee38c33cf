"""The grades that an assignment gives beyond qualified and unqualified. Levels run worst first."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self


def _key(*wording: Any) -> str:
    """The same wording has the same key, so that a copied assignment trains the same head."""
    return hashlib.sha256(json.dumps(wording).encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Scale:
    levels: tuple[str, ...]
    # The index of the lowest level that is qualified.
    pass_from: int

    @property
    def key(self) -> str:
        return _key(self.levels, self.pass_from)

    def grade_at(self, level: int) -> str:
        return "qualified" if level >= self.pass_from else "unqualified"


@dataclass(frozen=True)
class RubricRow:
    title: str
    levels: tuple[str, ...]
    # What earns each level. Empty, or one for each.
    descriptions: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return _key(self.title, self.levels)


@dataclass(frozen=True)
class Scheme:
    scale: Scale | None = None
    rubric: tuple[RubricRow, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        scale = stored.get("scale")
        return cls(
            Scale(tuple(scale["levels"]), scale["pass_from"]) if scale else None,
            tuple(
                RubricRow(row["title"], tuple(row["levels"]), tuple(row["descriptions"]))
                for row in stored.get("rubric", ())
            ),
        )
