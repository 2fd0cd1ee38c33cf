"""How much of a talk is in each language."""

from collections import defaultdict
from collections.abc import Iterable

from grading.features import HeardWord


def language_shares(words: Iterable[HeardWord]) -> dict[str, float]:
    """Each language's share of the time that the words take, the largest first."""
    seconds: dict[str, float] = defaultdict(float)
    for word in words:
        seconds[word.language] += word.end - word.start
    total = sum(seconds.values()) or 1.0
    return {code: seconds[code] / total for code in sorted(seconds, key=lambda c: -seconds[c])}
