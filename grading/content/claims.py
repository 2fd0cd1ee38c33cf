"""A point of several sentences is judged claim by claim. Loads no model."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from grading.content.sentences import split_text
from grading.languages import join_words

# Each costs one model call for each passage. The sentences of a longer point share these.
MAX_CLAIMS = 4
REFERS_BACK = re.compile(r"(?:it|its|they|their|this|these|that|he|she)\b|[它他她这其]", re.I)


def split_claims(point: str) -> list[str]:
    """A sentence that opens with a pronoun says nothing alone, and stays with the one before."""
    claims: list[str] = []
    for sentence in split_text(point, max_words=math.inf):
        before = [claims.pop()] if claims and REFERS_BACK.match(sentence.text) else []
        claims.append(join_words([*before, sentence.text]))
    if (count := min(len(claims), MAX_CLAIMS)) < 2:
        return [point]
    edges = (len(claims) * part // count for part in range(count + 1))
    return [join_words(claims[first:stop]) for first, stop in pairwise(edges)]


def combined(covered: Sequence[float], contradicted: Sequence[float]) -> tuple[float, float]:
    """From each claim's probabilities to the point's. To deny one claim is to deny the point.

    A geometric mean falls far with one claim left out, and not with the number of claims.
    """
    denied = max(contradicted)
    return min(math.prod(covered) ** (1 / len(covered)), 1 - denied), denied
