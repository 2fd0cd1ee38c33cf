"""The judge on composed talks of five minutes, said by a synthetic voice, and what it costs.

    python -m benchmarks.judge.talks DATA [--talks N]

DATA is the folder of content sets. A talk has one answer to each of SciEntsBank's unseen questions
and one argument on each of ArgKP's development topics, half of which make their points. Arguments
on other topics fill it up. Needs the `espeak-ng` program.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from scipy.io import wavfile

import grading
from grading.content.embeddings import with_sentences
from grading.content.loading import load_content_models
from grading.content.models.embedder import forget_embeddings
from grading.content.points import find_points
from grading.content.training.corpus import LabelledPair, read_argkp, read_semeval
from grading.content.training.evaluation import agreement, findings_for
from grading.findings import Finding
from scripts.samples.voice import SAMPLE_RATE, Voice

SECONDS, PAUSE_SECONDS, WORDS_A_SECOND = 300, 0.6, 2.5
VOICES = ("ljspeech", "john")
TIMED_POINTS = 8


def chosen(pairs: Sequence[LabelledPair], random: Random) -> list[LabelledPair]:
    picks = []
    for topic in sorted({pair.topic for pair in pairs}):
        own, covered = [pair for pair in pairs if pair.topic == topic], random.random() < 0.5
        picks.append(random.choice([p for p in own if (p.label == "covered") == covered] or own))
    return picks


def script(picks: Sequence[LabelledPair], fillers: Sequence[str], random: Random) -> list[str]:
    texts = [pair.text for pair in picks]
    while len(" ".join(texts).split()) < SECONDS * WORDS_A_SECOND:
        texts.append(random.choice(fillers))
    return random.sample(texts, len(texts))


def record(texts: Sequence[str], voice: Voice, file: Path) -> dict[str, tuple[float, float]]:
    """Gives the times of each text."""
    pause, times = np.zeros(int(PAUSE_SECONDS * SAMPLE_RATE), np.float32), {}
    sounds: list[np.ndarray] = []
    for text in texts:
        start = sum(map(len, sounds)) / SAMPLE_RATE
        for clause in re.split(r"[.,;:?!]+(?:\s|$)", text):
            if words := re.findall(r"[\w']+", clause):
                sounds += [voice.say(" ".join(words) + "."), pause[: len(pause) // 3]]
        times[text] = start, sum(map(len, sounds)) / SAMPLE_RATE
        sounds.append(pause)
    wavfile.write(file, SAMPLE_RATE, np.concatenate(sounds))
    return times


def is_at(finding: Finding, start: float, end: float) -> bool:
    """The passage holds at least half of the answer, or the answer half of the passage."""
    first, last = finding.start or 0.0, finding.end or 0.0
    return min(end, last) - max(start, first) >= min(end - start, last - first) / 2


def cost(features: grading.Features, points: Sequence[str]) -> tuple[float, float]:
    """CPU seconds for the embeddings, and for judging the points from stored ones."""
    forget_embeddings()
    start = time.process_time()
    stored = with_sentences(replace(features, sentences=(), sentence_vectors=None))
    embedded = time.process_time()
    forget_embeddings()
    find_points(stored, points)
    return embedded - start, time.process_time() - embedded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--talks", type=int, default=4)
    options = parser.parse_args()
    unseen = read_semeval(options.data / "scientsbank_unseen_questions.jsonl")
    unseen += read_argkp(options.data / "argkp_dev.csv")
    fillers = [pair.text for pair in read_argkp(options.data / "argkp_train.csv")]
    grading.prepare(embed=False, channels=["sound"])
    load_content_models()
    pairs, heard, found = [], [], []
    for seed in range(options.talks):
        picks = chosen(unseen, random := Random(seed))
        with tempfile.TemporaryDirectory() as folder:
            file, voice = Path(folder) / "talk.wav", Voice(VOICES[seed % len(VOICES)], seed)
            times = record(script(picks, fillers, random), voice, file)
            start = time.process_time()
            features = grading.analyse(file, embed=False)
            analysis = time.process_time() - start
        points = [pair.point for pair in picks]
        embedding, judging = cost(features, random.sample(points, TIMED_POINTS))
        print(f"A talk of {features.media.seconds:.0f} s, in CPU seconds: analysis {analysis:.1f},")
        print(f"  of which embeddings {embedding:.2f}; {TIMED_POINTS} points {judging:.2f}")
        for pair, finding in zip(picks, find_points(features, points), strict=True):
            pairs.append(pair)
            heard.append(finding)
            found += [is_at(finding, *times[pair.text])] if pair.label == "covered" else []
    labels = [pair.label for pair in pairs]
    print(f"The right passage for {sum(found)} of {len(found)} covered points")
    print("Spoken:", agreement(labels, heard))
    print("Each answer alone, as text:", agreement(labels, findings_for(pairs)))


if __name__ == "__main__":
    main()
