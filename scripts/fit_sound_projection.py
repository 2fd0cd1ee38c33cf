"""Fit grading/network/embedding/sound_projection.safetensors from a folder of speech recordings.

The reference profile's map is the principal components of its own embeddings. The default
profile's is the ridge regression from its embeddings onto those components.
"""

import argparse
from pathlib import Path

import numpy as np
from rich.progress import track
from safetensors.numpy import save_file
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score

from grading.media.probe import probe
from grading.media.sound import SAMPLE_RATE, read_sound
from grading.network import embedding
from grading.network.embedding.profiles import DEFAULT, REFERENCE
from grading.network.embedding.sound_channel import PROJECTION_FILE, backbone_answer
from grading.speech.acoustics.level import set_level

COMPONENTS = 16
HELD_OUT_SHARE = 0.15


def one_second(path: Path, random: np.random.Generator) -> np.ndarray:
    """A second from anywhere in the file or the silence after it, under noise half of the time."""
    sound = read_sound(path, probe(path))
    set_level(sound)
    start = random.integers(len(sound) + SAMPLE_RATE // 8)
    second = np.pad(sound, (0, 2 * SAMPLE_RATE))[start : start + SAMPLE_RATE]
    if random.random() < 0.5:
        bins = np.arange(1, SAMPLE_RATE // 2 + 2)
        spectrum = np.fft.rfft(random.normal(size=SAMPLE_RATE)) / bins ** random.uniform(0, 1)
        noise = np.fft.irfft(spectrum)
        second = second + noise / noise.std() * 10 ** (random.uniform(-70, -30) / 20)
    return second.astype(np.float32)[None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="recordings, whose names sort by speaker")
    parser.add_argument("--seconds", type=int, default=1600)
    arguments = parser.parse_args()
    random = np.random.default_rng(0)
    paths = sorted(arguments.folder.iterdir())
    chosen = np.sort(random.choice(len(paths), arguments.seconds))
    seconds = [one_second(paths[index], random) for index in chosen]
    small, large = (
        np.concatenate(
            [backbone_answer(second, profile) for second in track(seconds, profile.name)]
        )
        for profile in (DEFAULT, REFERENCE)
    )

    pca = PCA(COMPONENTS, random_state=0).fit(large)
    scale = np.sqrt(pca.explained_variance_[0])
    components = pca.transform(large) / scale
    ridge = RidgeCV(np.logspace(-1, 4, 11), alpha_per_target=True)
    split = round(len(small) * (1 - HELD_OUT_SHARE))
    guessed = ridge.fit(small[:split], components[:split]).predict(small[split:])
    explained = r2_score(components[split:], guessed, multioutput="raw_values")
    print("R² of each component on held-out speakers:", explained.round(2))

    ridge.fit(small, components)
    maps = {
        "reference.weight": pca.components_.T / scale,
        "reference.bias": -pca.components_ @ pca.mean_ / scale,
        "default.weight": ridge.coef_.T,
        "default.bias": ridge.intercept_,
    }
    save_file(
        {name: np.ascontiguousarray(array, np.float16) for name, array in maps.items()},
        Path(embedding.__file__).with_name(PROJECTION_FILE),
    )


if __name__ == "__main__":
    main()
