"""A transcript's words, broken into lines that can be read and jumped to."""

from typing import Any

PAUSE_THAT_ENDS_A_LINE_SECONDS = 1.5
MOST_WORDS_IN_A_LINE = 30

Word = dict[str, Any]


def lines_of(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in words:
        if not lines or _ends_before(lines[-1], word):
            lines.append([])
        lines[-1].append(word)
    return lines


def _ends_before(line: list[Word], word: Word) -> bool:
    last = line[-1]
    return (
        last["word"].rstrip().endswith((".", "?", "!", "。"))
        or word["start"] - last["end"] > PAUSE_THAT_ENDS_A_LINE_SECONDS
        or len(line) >= MOST_WORDS_IN_A_LINE
    )
