import pytest

from tests.cies_app.by_point.talks import SECONDS, water_cycle
from tests.cies_app.views.desk.marking import joined
from tests.recordings import ffmpeg


@pytest.fixture
def assignment(teacher, course):
    return water_cycle(teacher, course)


@pytest.fixture
def colleague(course):
    return joined(course, "haddad", "Samir Haddad")


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """A synthetic test pattern, as long as a talk."""
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    pattern = ("-f", "lavfi", "-i", "testsrc=size=160x90:rate=2", "-t", SECONDS, "-g", 4)
    ffmpeg(*pattern, "-pix_fmt", "yuv420p", "-movflags", "+faststart", path)
    return path.read_bytes()
