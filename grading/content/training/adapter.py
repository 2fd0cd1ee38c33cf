"""From the public sets to an adapter and its head."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from grading.content.judge import ADAPTER_FILE, HEAD_FILE, LocalJudge, evidence
from grading.content.models.entailment import LABELS, Entailment
from grading.content.training import recipe
from grading.content.training.corpus import LabelledPair
from grading.content.training.evaluation import Agreement, agreement, findings_for
from grading.content.training.fitting import fit_round
from grading.content.training.network import AdaptedJudge
from grading.errors import BadInput
from grading.runtime.output_folders import check_writable
from grading.runtime.threads import torch_threads


def train_adapter(
    data: Path, out: Path, *, seed: int, on_progress: Callable[[float], None]
) -> dict[str, Agreement]:
    """Gives the agreement on the held-out topics, which only the head has learnt from."""
    sets = recipe.read_sets(data)
    held_out = recipe.held_out(sets)
    if not all(held_out.values()):
        raise BadInput(data, "These sets lack the topics that are held out to fit the head.")
    check_writable(out)
    save_file(_fitted(sets, seed, on_progress), out / ADAPTER_FILE)
    pairs = [pair for own in held_out.values() for pair in own]
    model = Entailment(out / ADAPTER_FILE)
    rows = np.array([evidence(model, pair.point, pair.text) for pair in pairs])
    save_file(fit_head(rows, pairs), out / HEAD_FILE)
    judge = LocalJudge(out)
    return {
        name: agreement([pair.label for pair in own], findings_for(own, judge))
        for name, own in held_out.items()
    }


def fit_head(rows: np.ndarray, pairs: Sequence[LabelledPair]) -> dict[str, np.ndarray]:
    """The adapter is too sure of topics that it has not seen, so the head learns from such ones."""
    labels = [LABELS.index(pair.label) for pair in pairs]
    head = LogisticRegression(C=10, max_iter=1000).fit(rows, labels)
    return {"weight": np.ascontiguousarray(head.coef_), "bias": head.intercept_}


def _fitted(
    sets: dict[str, list[LabelledPair]], seed: int, on_progress: Callable[[float], None]
) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    network, rounds = AdaptedJudge(), len(recipe.RATES)
    with torch_threads():
        for index, rate in enumerate(recipe.RATES):
            random = Random(seed * rounds + index)
            for done in fit_round(network, recipe.drawn(sets, random), rate, random):
                on_progress((index + done) / rounds)
    return {name: each.detach().half().numpy() for name, each in network.adapter.items()}
