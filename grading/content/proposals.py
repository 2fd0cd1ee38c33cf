"""Proposing points from a model answer, for the teacher to edit. Loads no model."""

import math
import re

from grading.content.claims import REFERS_BACK
from grading.content.sentences import MAX_WORDS, MIN_WORDS, length_of, split_text
from grading.languages import join_words

MAX_PROPOSALS = 30
MAX_ANSWER_CHARACTERS = 20_000

_BULLET = re.compile(
    r"^[ \t]*(?:[-*•·–]|\d{1,2}[.)]|\(?[a-z]\))[ \t]+"  # noqa: RUF001
    r"|[①-⑳]|(?:^|(?<=[\s。；：]))(?:[（(]\d{1,2}[）)]|\d{1,2}[、.](?=[^\x00-\x7f]))",  # noqa: RUF001
    re.M,
)
_LINK = re.compile(
    r"(?:first(?:ly| of all)?|second(?:ly)?|third(?:ly)?|next|then|finally|lastly|also|however"
    r"|moreover|furthermore|therefore|thus|so|overall|in (?:addition|conclusion|short|summary)"
    r"|to sum up|as a result|for (?:example|instance)), "
    r"|(?:首先|其次|然后|最后|另外|此外|因此|所以|总之|综上所述|第[一二三四五])[，,]",  # noqa: RUF001
    re.I,
)
# Headings, questions, and sentences about the answer itself claim nothing.
_NO_CLAIM = re.compile(
    r"^#|[?？:：]$"  # noqa: RUF001
    r"|^(?:hello|hi|thank you|thanks|let me|let's|in this (?:talk|essay|video|answer))\b"
    r"|^(?:today,? )?(?:I|we)(?: will|'ll| am going to| are going to) "
    r"|^(?:大家好|谢谢|本文|下面我|今天我)",
    re.I,
)


def propose_points(model_answer: str) -> list[str]:
    """Its claims in order, each able to stand alone. Of a long answer, the first 30."""
    if len(model_answer) > MAX_ANSWER_CHARACTERS:
        raise ValueError(f"a model answer has at most {MAX_ANSWER_CHARACTERS:,} characters")
    points: list[str] = []
    for item in _BULLET.split(model_answer):
        for sentence in split_text(item, max_words=math.inf):
            link = _LINK.match(sentence.text)
            text = sentence.text[link.end() if link else 0 :]
            if length_of(text) < MIN_WORDS or _NO_CLAIM.search(text):
                continue
            text = _as_sentence(text)
            if points and REFERS_BACK.match(text) and length_of(points[-1] + text) <= MAX_WORDS:
                text = join_words([points.pop(), text])
            points.append(text)
    return list(dict.fromkeys(points))[:MAX_PROPOSALS]


def _as_sentence(text: str) -> str:
    # "pH" and "mRNA" keep their case.
    opening = text[0].upper() if text.split()[0].islower() else text[0]
    return opening + re.sub("；$", "。", re.sub(";$", ".", text[1:]))  # noqa: RUF001
