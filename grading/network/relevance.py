"""Turns each input down by how far chance explains its link with the grades."""

import torch

# An embedding's components mostly tell people and rooms apart, so they need stronger evidence.
CHANCE_Z_SIGNAL, CHANCE_Z_EMBEDDING = 1.0, 3.0
LEAST_RELEVANCE = 0.02
# A column with less than this share of its spread left only repeats the strongest one.
LEAST_OWN_SPREAD = 0.3


def relevance(
    tables: list[torch.Tensor], labels: torch.Tensor, is_embedding: torch.Tensor
) -> torch.Tensor:
    """A weight for each column, from its videos' means.

    A second look sets the strongest column aside: where work fails for one of two reasons, the
    rarer reason shows only then.
    """
    means = torch.stack([table.nanmean(0) for table in tables]).nan_to_num()
    means, grades = means - means.mean(0), labels - labels.mean()
    chance = torch.where(is_embedding, CHANCE_Z_EMBEDDING, CHANCE_Z_SIGNAL)
    alone = _z(means, grades, len(labels) - 3) / chance

    strongest = torch.nn.functional.normalize(means[:, alone.argmax()], dim=0)
    rest = means - strongest[:, None] * (strongest @ means)
    besides = _z(rest, grades - strongest * (strongest @ grades), len(labels) - 4) / chance
    besides *= rest.norm(dim=0) > LEAST_OWN_SPREAD * means.norm(dim=0)

    evidence = alone.maximum(besides).clamp(min=1e-3)
    return (1 - evidence**-2).clamp(min=LEAST_RELEVANCE)


def _z(columns: torch.Tensor, grades: torch.Tensor, freedom: int) -> torch.Tensor:
    """Fisher's z of each centred column's correlation with the centred grades."""
    correlation = grades @ columns / (grades.norm() * columns.norm(dim=0) + 1e-6)
    return correlation.abs().clamp(max=0.95).atanh() * max(freedom, 1) ** 0.5
