"""Fitting the judge's adapter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import torch
from torch.nn import functional

from grading.content.models.entailment import LABELS, pair_tokens
from grading.content.training.corpus import LabelledPair
from grading.content.training.network import AdaptedJudge
from grading.languages import join_words

BATCH = 16
# Batches are cut from this many pairs in order of length: little padding, and still well mixed.
POOL = 50 * BATCH
WARM_UP_SHARE = 0.06
# The shares of the pairs that are made more like a talk's passages.
UNPUNCTUATED, WITH_NEIGHBOUR, UNRELATED = 0.1, 0.1, 0.02


def fit_round(
    judge: AdaptedJudge,
    pairs: Sequence[LabelledPair],
    rate: float,
    random: Random,
) -> Iterator[float]:
    """One pass, which yields the share done. The rate rises quickly, and then falls to zero."""
    varied = [_as_in_a_talk(pair, random.choice(pairs), random) for pair in pairs]
    examples = [(pair_tokens(each.text, each.point), LABELS.index(each.label)) for each in varied]
    random.shuffle(examples)
    batches = []
    for first in range(0, len(examples), POOL):
        pool = sorted(examples[first : first + POOL], key=lambda example: len(example[0]))
        batches += [pool[at : at + BATCH] for at in range(0, len(pool), BATCH)]
    random.shuffle(batches)
    optimiser = torch.optim.AdamW(judge.adapter.values(), rate, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP_SHARE, 1 - done)
        tokens, labels = zip(*batch, strict=True)
        functional.cross_entropy(judge.logits(tokens), torch.tensor(labels)).backward()
        torch.nn.utils.clip_grad_norm_(judge.adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        yield done


def _as_in_a_talk(pair: LabelledPair, other: LabelledPair, random: Random) -> LabelledPair:
    if other.topic != pair.topic and random.random() < UNRELATED:
        return replace(pair, text=other.text, label="missing")
    if other.topic != pair.topic and random.random() < WITH_NEIGHBOUR:
        pair = replace(pair, text=join_words(random.sample([pair.text, other.text], 2)))
    if random.random() < UNPUNCTUATED:
        pair = replace(pair, text=re.sub(r"[.,;](?!\d)|[。，]", "", pair.text).lower())  # noqa: RUF001
    return pair
