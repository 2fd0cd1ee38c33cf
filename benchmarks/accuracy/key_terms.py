"""How often a key term that was said is found, and how often one that was not said is excused.

    python -m benchmarks.accuracy.key_terms DATA [--sentences N]

DATA holds `speech/` and `languages/`. The terms are the words of the true texts. Each is looked for
in the talk that holds it, and in the talks that do not.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.accuracy.transcripts import hear, learners, read_rows
from grading.features import HeardWord
from grading.speech.key_terms import TermFinder
from grading.speech.lexicon.lemmas import FUNCTION_WORDS
from grading.speech.mishearing import is_unclear

# About 300 words, or a talk of two to three minutes.
SENTENCES_IN_A_TALK = 50

Sentence = tuple[str, list[HeardWord]]


def terms_in(text: str, language: str) -> set[str]:
    """Words of five letters or more, or each pair of characters."""
    if language == "zh":
        return set(re.findall("..", text))
    return set(re.findall("[a-z]{5,}", text.lower())) - FUNCTION_WORDS


def report(title: str, sentences: Sequence[Sentence], language: str, size: int) -> None:
    every = set().union(*(terms_in(text, language) for text, _ in sentences))
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for first in range(0, len(sentences), size):
        talk = sentences[first : first + size]
        finder = TermFinder([word for _, words in talk for word in words], language)
        true = [HeardWord(word, 0, 0, 1) for text, _ in talk for word in text.lower().split()]
        truth = TermFinder(true, language)
        for term in every:
            found = "said" if finder.times_said(term) else "missing"
            found = "unsure" if found == "missing" and finder.misheard_as(term) else found
            counts[bool(truth.times_said(term))][found] += 1
    for was_said, found_as in counts.items():
        shares = ", ".join(f"{k} {n / found_as.total():.1%}" for k, n in sorted(found_as.items()))
        print(f"{title}, {found_as.total()} terms {'said' if was_said else 'not said'}: {shares}")


def report_by_clarity(speakers: Iterable[Sequence[Sentence]]) -> None:
    """What sounds alone leave missing, on either side of the limit for an unclear transcript."""
    missing: dict[bool, list[bool]] = {True: [], False: []}
    for sentences in speakers:
        unclear = is_unclear([word for _, words in sentences for word in words])
        for text, words in sentences:
            finder = TermFinder(words, "en")
            terms = terms_in(text, "en")
            missing[unclear] += [not (finder.times_said(t) or finder.misheard_as(t)) for t in terms]
    for unclear, flags in missing.items():
        share = sum(flags) / max(len(flags), 1)
        print(f"{'unclear' if unclear else 'clear'} learners: {share:.1%} of {len(flags)} missing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=500)
    options = parser.parse_args()
    rows = random.Random(0).sample(learners(options.data, False), options.sentences)
    sentences = [(row["text"], hear([Path(row["file"])]).words) for row in rows]
    report("learners", sentences, "en", SENTENCES_IN_A_TALK)
    speakers = defaultdict(list)
    for row, sentence in zip(rows, sentences, strict=True):
        speakers[row["speaker"]].append(sentence)
    report_by_clarity(speakers.values())
    rows = [
        r for r in read_rows(options.data / "languages/transcripts.csv") if r["language"] == "zh"
    ]
    heard = hear((Path(row["file"]) for row in rows), "zh")
    report("Mandarin", [(row["text"], heard.of_file(i)) for i, row in enumerate(rows)], "zh", 10)


if __name__ == "__main__":
    main()
