"""The processor time that training takes on the stored features of many long videos.

The features are synthetic: each is a composed video's, repeated to the length asked for.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import grading
from benchmarks.course_model.graded_class import parser_for, read_class


def lengthened(features: grading.Features, seconds: int) -> grading.Features:
    def repeated(rows: np.ndarray, count: int = seconds) -> np.ndarray:
        return np.resize(rows, (count, *rows.shape[1:]))

    shifts = range(0, seconds - features.rows + 1, features.rows)
    words = [replace(w, start=w.start + s, end=w.end + s) for s in shifts for w in features.words]
    return replace(
        features,
        media=replace(features.media, seconds=seconds),
        words=tuple(words),
        pitch=repeated(features.pitch, 100 * seconds),
        signals={name: repeated(rows) for name, rows in features.signals.items()},
        embeddings={name: repeated(rows) for name, rows in features.embeddings.items()},
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--videos", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=300)
    arguments = parser.parse_args()
    examples = read_class(arguments.folder)
    with TemporaryDirectory() as scratch:
        for each in examples:
            long = lengthened(each.features, arguments.seconds)
            Path(scratch, each.student).write_bytes(long.to_bytes())

        def stored() -> Iterator[grading.Example]:
            for index in range(arguments.videos):
                each = examples[index % len(examples)]
                features = grading.Features.from_bytes(Path(scratch, each.student).read_bytes())
                yield replace(each, features=features, student=str(index))

        for _ in range(2):
            start = time.process_time()
            version = grading.fit(stored()).card.version
            spent = time.process_time() - start
            ratio = arguments.videos * arguments.seconds / spent
            print(f"{spent:.1f} processor seconds, {ratio:.0f} times real time: model {version}")


if __name__ == "__main__":
    main()
