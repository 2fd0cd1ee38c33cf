import pytest

from tests.recordings import ffmpeg

MOVING = "testsrc2=size=160x96:rate=25"
TONE = "sine=frequency=440:sample_rate=48000"


@pytest.fixture(scope="session")
def make(tmp_path_factory):
    """Write a small clip of a moving pattern and a tone, with these ffmpeg options."""

    def make(name, options="", seconds=2, picture=MOVING, sound=TONE):
        path = tmp_path_factory.mktemp("clip") / name
        inputs = [a for source in (picture, sound) if source for a in ("-f", "lavfi", "-i", source)]
        ffmpeg(*inputs, "-t", seconds, *options.split(), path)
        return path

    return make
