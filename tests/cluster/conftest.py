import pytest

from tests.recordings import ffmpeg
from tests.servers import ObjectStore, Postgres, Redis


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def store():
    with ObjectStore() as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def blink(tmp_path_factory):
    """A fifth of a second of a test pattern: a real recording that costs next to nothing."""
    path = tmp_path_factory.mktemp("blink") / "blink.mp4"
    ffmpeg(
        "-f", "lavfi", "-i", "testsrc=size=96x64:rate=10", "-t", 0.2, "-pix_fmt", "yuv420p", path
    )
    return path
