"""Finds English that was left in a Chinese text."""

import re

# Names of formats, programs and keys, which Chinese writes in Latin letters too.
BORROWED = re.compile(r"`[^`]*`|\b(xlsx|https|cies train|720p)\b")
WORD = re.compile(r"\b[A-Za-z][a-z]+\b")


def english_words(text):
    return WORD.findall(BORROWED.sub("", text))
