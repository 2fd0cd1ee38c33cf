"""A long list that is printed in several blocks side by side, each under the same headings."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from grading.tables.vocabulary import heading


def blocks_of(header: Sequence[str], keys: Collection[int]) -> list[dict[int, int]]:
    """For each block, the column that each of its cells belongs under. Most sheets are one block.

    `keys` are the columns that a row cannot do without, so each block must have them.
    """
    names = [heading(cell) for cell in header]
    counts = Counter(filter(None, names))
    repeated = [name for name, count in counts.items() if count > 1]
    whole = [{at: at for at in range(len(names))}]
    # One heading twice is a spare column, unless the sheet has no other.
    if not repeated or (len(repeated) == 1 and len(counts) > 1):
        return whole
    starts = [at for at, name in enumerate(names) if name == repeated[0]]
    blocks = []
    for start, end in pairwise([0, *starts[1:], len(names)]):
        block = {at: names.index(names[at]) if names[at] else at for at in range(start, end)}
        if len({*block.values()}) < len(block) or not {*block.values()} >= {*keys}:
            return whole
        blocks.append(block)
    return blocks
