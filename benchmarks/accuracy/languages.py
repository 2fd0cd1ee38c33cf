"""Whether a change of language is found, and an accent is not taken for one.

    python -m benchmarks.accuracy.languages DATA [--learners N]

DATA holds `speech/` and `languages/`. The talks that change language are real sentences joined, so
the voice changes with the language. The learners are the weakest of those not used for tuning,
each in their worst-pronounced sentences, and Mandarin is allowed beside English.
"""

import argparse
from itertools import groupby
from pathlib import Path

from benchmarks.accuracy.transcripts import learners, read_rows, report, score

SENTENCES_OF_A_LEARNER = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--learners", type=int, default=15)
    options = parser.parse_args()

    rows = read_rows(options.data / "languages/transcripts.csv")
    english = [row for row in rows if row["language"] == "en"]
    for language in sorted({row["language"] for row in rows} - {"en"}):
        other = [row for row in rows if row["language"] == language]
        talk = [english[4], other[-1], english[6], english[7], other[-3]]
        report(f"en and {language}, with only en allowed", [score(talk)])

    unseen = sorted(learners(options.data, False), key=lambda r: (r["speaker"], int(r["accuracy"])))
    speakers = [list(own) for _, own in groupby(unseen, lambda row: row["speaker"])]
    speakers.sort(key=lambda own: sum(int(row["accuracy"]) for row in own))
    weakest = (own[:SENTENCES_OF_A_LEARNER] for own in speakers[: options.learners])
    report("The weakest learners", (score(talk, "en,zh") for talk in weakest))


if __name__ == "__main__":
    main()
