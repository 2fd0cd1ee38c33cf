"""Blocks that an earlier CIES stored, brought into today's form."""

from typing import Any

import numpy as np

from grading import spans
from grading.blocks.plans import Block
from grading.features.phrases import split_phrases


def renewed_sound(
    part: dict[str, Any], block: Block, arrays: dict[str, np.ndarray]
) -> dict[str, Any]:
    """Up to format 2 a recording had one language, and a phrase's states came without its times."""
    survey = part["survey"]
    words = [word | {"language": survey["language"]} for word in part["words"]]
    phrases = (p for p in split_phrases(arrays[survey["speech"]["name"]]) if p[0, 0] >= block.start)
    return part | {
        "transcript": {"words": words, "draft": words, "not_english": spans.none()},
        "phrases": [list(pair) for pair in zip(phrases, part["phrase_states"], strict=False)],
    }
