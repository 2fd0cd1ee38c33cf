"""Which row or level of an edited scheme is which of the earlier ones. Teachers edit plain text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from cies_app.scheme import Part, RubricRow, Scheme

# Two swapped letters in a word of four.
MIN_LIKENESS = 0.75

# The id that goes with each name, in order.
Ids = Mapping[str, str]


def with_identities(edited: Scheme, earlier: Sequence[Scheme]) -> Scheme:
    """`earlier` runs from the newest. A row's `first_title` may give an earlier row's id or key."""
    rows = [{row.title: row.id for row in each.rubric} for each in earlier]
    known = {name: row.id for each in earlier for row in each.rubric for name in (row.id, row.key)}
    stated = {
        row.title: known[row.first_title] for row in edited.rubric if row.first_title in known
    }
    ids = _ids([row.title for row in edited.rubric], [*rows[:1], stated, *rows[1:]], ranked=False)
    rubric = tuple(
        replace(
            row,
            first_title="" if row_id == row.title else row_id,
            first_levels=_first_levels(row, row_id, earlier),
        )
        for row, row_id in zip(edited.rubric, ids, strict=True)
    )
    if scale := edited.scale:
        scale = replace(scale, first_levels=_first_levels(scale, scale.id, earlier))
    return replace(edited, scale=scale, rubric=rubric)


def new_rows(edited: Scheme, before: Scheme) -> list[RubricRow]:
    return [row for row in edited.rubric if row.id not in before.parts]


def _first_levels(part: Part, part_id: str, earlier: Sequence[Scheme]) -> tuple[str, ...]:
    versions = [each.parts[part_id] for each in earlier if part_id in each.parts]
    known = [dict(zip(each.levels, each.level_ids, strict=True)) for each in versions]
    ids = _ids(part.levels, known, ranked=True)
    return () if ids == part.levels else ids


def _ids(names: Sequence[str], known: Sequence[Ids], *, ranked: bool) -> tuple[str, ...]:
    """By the same name in any version, then by rank, then by a like name in the newest version."""
    found: dict[str, str] = {}

    def take(pairs: Iterable[tuple[str, str]]) -> None:
        for name, its_id in pairs:
            if name not in found and its_id not in found.values():
                found[name] = its_id

    for version in known:
        folded = {name.casefold(): its_id for name, its_id in version.items()}
        take((name, folded[name.casefold()]) for name in names if name.casefold() in folded)
    newest = known[0] if known else {}
    if ranked:
        take(_in_the_same_place(names, list(newest.values()), found))
    left = {name: its_id for name, its_id in newest.items() if its_id not in found.values()}
    alike = [
        (new, left[old]) for new in names if new not in found for old in left if _alike(new, old)
    ]
    # A name that resembles two others could be either.
    take(one for one in alike if sum(one[0] == new or one[1] == old for new, old in alike) == 1)
    used = {its_id for version in known for its_id in version.values()}
    for name in names:
        fresh = name
        while fresh in used or fresh in found.values():
            fresh += "+"
        found.setdefault(name, fresh)
    return tuple(found[name] for name in names)


def _in_the_same_place(
    names: Sequence[str], ids: Sequence[str], found: Ids
) -> list[tuple[str, str]]:
    """Where as many names have come as have gone, next above the same level."""
    come = _gaps((found.get(name), name) for name in names)
    gone = _gaps((each if each in found.values() else None, each) for each in ids)
    return [
        pair
        for below, new in come.items()
        if len(new) == len(gone[below])
        for pair in zip(new, gone[below], strict=True)
    ]


def _gaps(entries: Iterable[tuple[str | None, str]]) -> dict[str | None, list[str]]:
    """The entries without an id, by the last id before them."""
    gaps: dict[str | None, list[str]] = defaultdict(list)
    last = None
    for its_id, entry in entries:
        if its_id is None:
            gaps[last].append(entry)
        last = its_id or last
    return gaps


def _alike(one: str, other: str) -> bool:
    """A spelling put right, or words added or dropped. “Part 1” is not “Part 2”."""
    one, other = one.casefold(), other.casefold()
    fewer, more = sorted((set(one.split()), set(other.split())), key=len)
    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return fewer <= more or (
        same_numbers and SequenceMatcher(None, one, other).ratio() >= MIN_LIKENESS
    )
