"""What the default profile gives up against the published sampling: verdict, probability, words.

The moving videos are composed: each GRID clip, looped, over one learner's read sentences.
Needs ffmpeg.
"""

import argparse
import csv
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import grading
from grading.media.probe import probe
from grading.speech.reading import compare

SECONDS = 12
PROFILES = ("default", "reference")


def moving_videos(data: Path, folder: Path) -> Iterator[tuple[Path, str]]:
    """Each with the text that is read in it. The learners run from halting to fluent."""
    sentences = defaultdict(list)
    with (data / "speech/labels.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            sentences[row["speaker"]].append(row)
    learners = sorted(
        sentences.values(), key=lambda said: np.mean([int(row["fluency"]) for row in said])
    )
    faces = sorted((data / "faces").glob("*.mpg"))
    for face, rank in zip(faces, np.linspace(0, len(learners) - 1, len(faces)), strict=True):
        said, room = [], float(SECONDS)
        for row in learners[round(rank)]:
            if (seconds := probe(data / "speech" / row["file"]).seconds) <= room:
                said.append(row)
                room -= seconds
        video = folder / f"{face.stem}.mp4"
        if not video.exists():
            _render(face, [data / "speech" / row["file"] for row in said], video)
        yield video, " ".join(row["text"] for row in said)


def _render(face: Path, sentences: Sequence[Path], video: Path) -> None:
    inputs = [part for file in (*sentences, face) for part in ("-i", file)]
    inputs[-2:-2] = "-stream_loop", "-1"
    count = len(sentences)
    graph = "".join(f"[{index}:a]" for index in range(count)) + f"concat={count}:0:1,apad[a]"
    streams = "-filter_complex", graph, "-map", f"{count}:v", "-map", "[a]"
    encode = "-t", str(SECONDS), "-r", "30", "-preset", "veryfast", video
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *inputs, *streams, *encode], check=True)


def analysed(video: Path, profile: str, folder: Path) -> grading.Features:
    kept = folder / f"{video.stem}.{profile}.safetensors"
    if not kept.exists():
        kept.write_bytes(grading.analyse(video, profile=profile).to_bytes())
    return grading.Features.from_bytes(kept.read_bytes())


def report(title: str, pairs: Sequence[Sequence[grading.Features]], model: "grading.Model") -> None:
    judged = [[grading.judge(features, model=model) for features in pair] for pair in pairs]
    same = sum(ours.verdict == theirs.verdict for ours, theirs in judged)
    gaps = [
        abs(ours.probability - theirs.probability)
        for ours, theirs in judged
        if ours.probability is not None and theirs.probability is not None
    ]
    print(f"{title}: the same verdict on {same} of {len(pairs)}")
    print(f"  probabilities, of {len(gaps)}: {np.mean(gaps):.3f} apart, at most {max(gaps):.3f}")


def word_error_rate(texts: Sequence[str], heard: Sequence[grading.Features]) -> float:
    read = [word for text, f in zip(texts, heard, strict=True) for word in compare(text, f.words)]
    return sum(word.status != "kept" for word in read) / sum(bool(word.written) for word in read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faces/ and speech/")
    parser.add_argument("--model", required=True, type=Path, help="trained on the default profile")
    parser.add_argument("--class", dest="videos", type=Path, help="a folder of other students")
    parser.add_argument("--keep", type=Path, help="a folder for the features, to be used again")
    arguments = parser.parse_args()
    model = grading.load_model(arguments.model)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)

        def both(videos: Sequence[Path]) -> list[list[grading.Features]]:
            return [[analysed(video, profile, folder) for profile in PROFILES] for video in videos]

        videos, texts = zip(*moving_videos(arguments.data, folder), strict=True)
        pairs = both(videos)
        report("moving video", pairs, model)
        for profile, heard in zip(PROFILES, zip(*pairs, strict=True), strict=True):
            print(f"  word error rate, {profile}: {word_error_rate(texts, heard):.1%}")
        if arguments.videos:
            report("class", both(sorted(arguments.videos.glob("*.mp4"))), model)


if __name__ == "__main__":
    main()
