"""How often a talk is called off its topic, rightly and wrongly, and how well topics are cut.

    python -m benchmarks.judge.topics

The talks are the judge's synthetic claims, in English and in Mandarin. The thresholds were chosen
on these, so the figures flatter them.
"""

from collections import Counter
from random import Random

import numpy as np

from grading.content.embeddings import with_sentences
from grading.content.outline import outline
from grading.content.topic import match_topic
from grading.content.training.corpus import Topic, synthetic_topics
from tests.grading.content.talks import talk

MIXED_TALKS, TOPICS_IN_A_TALK, TOLERANCE_SECONDS = 30, 4, 8


def text_on(topic: Topic, language: int) -> str:
    return " ".join(c[role][language] for c in topic.claims for role in ("missing", "covered"))


def main() -> None:
    topics = synthetic_topics()
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for topic in topics:
        for features in (with_sentences(talk(text_on(topic, language))) for language in (0, 1)):
            for asked in topics:
                counts[asked is topic].update(match_topic(features, t).status for t in asked.title)
    print(f"Under their own titles: {dict(counts[True])}\nUnder others: {dict(counts[False])}")

    cuts = hits = 0
    for seed in range(MIXED_TALKS):
        texts = [text_on(each, seed % 2) for each in Random(seed).sample(topics, TOPICS_IN_A_TALK)]
        changes = np.cumsum([talk(text).media.seconds for text in texts])[:-1]
        starts = [section.start for section in outline(talk(" ".join(texts)))[1:]]
        cuts += len(starts)
        hits += sum(any(abs(start - at) < TOLERANCE_SECONDS for start in starts) for at in changes)
    print(
        f"{hits} of {MIXED_TALKS * (TOPICS_IN_A_TALK - 1)} changes of topic found, in {cuts} cuts"
    )


if __name__ == "__main__":
    main()
