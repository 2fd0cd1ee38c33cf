"""The labelled pairs that the judge learns from and is measured on."""

import csv
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random

from grading.errors import BadInput
from grading.languages import join_words

SYNTHETIC_CLAIMS = Path(__file__).with_name("synthetic_claims.txt")
SEMEVAL_LABELS = {"correct": "covered", "contradictory": "contradicted", "incorrect": "missing"}


@dataclass(frozen=True)
class LabelledPair:
    point: str
    text: str
    label: str  # covered, contradicted or missing
    topic: str = ""


@dataclass(frozen=True)
class Topic:
    """Each text is in English and then in Mandarin."""

    title: tuple[str, ...]
    # Each has a `point`, and a passage for each label.
    claims: list[dict[str, tuple[str, ...]]]


def read_argkp(file: Path) -> list[LabelledPair]:
    labels = {"1": "covered", "0": "missing"}
    with _opened(file) as lines:
        return [
            LabelledPair(row["point"], row["argument"], labels[row["match"]], row["topic"])
            for row in csv.DictReader(lines)
        ]


def read_semeval(file: Path) -> list[LabelledPair]:
    """SciEntsBank or Beetle. The point is the first reference answer, without its question."""
    with _opened(file) as lines:
        return [
            LabelledPair(
                r["references"][0], r["answer"], SEMEVAL_LABELS[r["label"]], r["question_id"]
            )
            for r in map(json.loads, lines)
        ]


def synthetic_topics() -> list[Topic]:
    topics: list[Topic] = []
    for line in SYNTHETIC_CLAIMS.read_text("utf-8").splitlines():
        role, *texts = line.strip().split(" | ")
        if role == "topic":
            topics.append(Topic(tuple(texts), []))
        elif role == "point":
            topics[-1].claims.append({role: tuple(texts)})
        elif not role.startswith("#"):
            topics[-1].claims[-1][role] = tuple(texts)
    return topics


def synthetic_pairs(random: Random) -> list[LabelledPair]:
    """What the public sets lack: spoken style, Mandarin, and sentences about something else."""
    pairs = []
    for topic in synthetic_topics():
        for claim in topic.claims:
            others = [each for each in topic.claims if each is not claim]
            for point_in, text_in in ((0, 0), (0, 0), (1, 1), random.choice([(0, 1), (1, 0)])):
                # Another point's denial must not be taken for a denial of this one.
                asides = [o[role][text_in] for o in others for role in SEMEVAL_LABELS.values()]
                own = [(label, claim[label][text_in]) for label in SEMEVAL_LABELS.values()]
                for label, text in [*own, ("missing", random.choice(asides))]:
                    run = [text, *random.sample(asides, random.choice([0, 0, 1, 2]))]
                    passage = join_words(random.sample(run, len(run)))
                    point = claim["point"][point_in]
                    pairs.append(LabelledPair(point, passage, label, topic.title[0]))
    return list(dict.fromkeys(pairs))


def evenly(pairs: list[LabelledPair], count: int, random: Random) -> list[LabelledPair]:
    """A sample in which each point has its turn, since a new point teaches more than an old one."""
    shuffled = sorted(random.sample(pairs, len(pairs)), key=lambda pair: pair.point)
    turns = [
        (turn, random.random(), pair)
        for _, own in groupby(shuffled, lambda pair: pair.point)
        for turn, pair in enumerate(own)
    ]
    return [pair for *_, pair in sorted(turns, key=lambda each: each[:2])[:count]]


@contextmanager
def _opened(file: Path) -> Iterator[Iterator[str]]:
    try:
        with file.open(encoding="utf-8", newline="") as lines:
            yield lines
    except OSError as error:
        raise BadInput(file, f"{error.strerror}.") from error
    except (LookupError, TypeError, ValueError) as error:
        raise BadInput(file, "This is not in the form that the judge's card describes.") from error
