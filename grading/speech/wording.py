"""Whether two ways of writing are one way of speaking."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import islice, product
from pathlib import Path

# The CMU Pronouncing Dictionary, as its makers ship it.
DICTIONARY = "pocketsphinx", "pocketsphinx/model/en-us/cmudict-en-us.dict"
MAX_PRONUNCIATIONS = 16
# Written without spaces: a transcript's pieces are characters or scraps, and cannot be counted.
UNSPACED_LANGUAGES = frozenset({"bo", "ja", "km", "lo", "my", "th", "zh"})


def letters(text: str) -> str:
    """Letters and digits alone, in one case. A decimal point stays: 2.5 is not 25."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    kept = (c for c in folded if c == "." or unicodedata.category(c)[0] in "LMN")
    return re.sub(r"(?<!\d)\.|\.(?!\d)", "", "".join(kept))


@lru_cache(maxsize=4096)
def english_forms(text: str) -> frozenset[str]:
    """Spellings and pronunciations. Two texts that share one can be said alike."""
    plain = re.sub(r"[()\[\]<>]", " ", text.lower().replace("’", "'").replace("&", " and "))  # noqa: RUF001
    spellings = {plain, plain.replace("'s", " has").replace("'d", " had"), standard_english(plain)}
    entries = _dictionary()
    sounds = product(*(entries.get(part, ()) for part in re.findall(r"\w+(?:'\w+)?", plain)))
    spoken = (" ".join(parts) for parts in islice(sounds, MAX_PRONUNCIATIONS))
    return frozenset({*map(letters, spellings), *spoken} - {""})


@lru_cache(maxsize=8)
def standard_english(text: str) -> str:
    """Writes numbers in digits, contractions in full, and British spellings as American ones."""
    return _normaliser()(text)


@cache
def _normaliser() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    return EnglishTextNormalizer()


@cache
def _dictionary() -> dict[str, tuple[str, ...]]:
    package, path = DICTIONARY
    entries: dict[str, tuple[str, ...]] = {}
    for line in Path(str(distribution(package).locate_file(path))).read_text("utf-8").splitlines():
        head, _, sounds = line.partition(" ")
        word = head.partition("(")[0]
        entries[word] = (*entries.get(word, ()), sounds)
    return entries
