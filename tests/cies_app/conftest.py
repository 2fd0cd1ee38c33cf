import pytest

from cies_app.adapter import Role
from cies_app.models import TeachingUnit, UnitMember
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.workers import heartbeat
from tests.browsers import share_session
from tests.cies_app import classroom
from tests.recordings import ffmpeg


@pytest.fixture(autouse=True)
def _no_heartbeat(monkeypatch):
    """A test's transaction holds SQLite's write lock, which a beat would wait ten minutes for."""
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", None)


@pytest.fixture
def unit(db, settings, tmp_path):
    settings.CIES = {**settings.CIES, "PRIVATE_ROOT": tmp_path / "private"}
    return TeachingUnit.with_slug()


@pytest.fixture
def teacher(unit):
    user = classroom.person("okafor", "Ngozi Okafor")
    UnitMember.objects.create(unit=unit, user=user)
    return user


@pytest.fixture
def head(unit):
    """The unit's administrator."""
    user = classroom.person("head", "Hana Head")
    UnitMember.objects.create(unit=unit, user=user, role=UnitMember.UnitRole.ADMINISTRATOR)
    return user


@pytest.fixture
def course(teacher, unit):
    return create_course(teacher, unit, "Physics")


@pytest.fixture
def student(course):
    user = classroom.person("wei", "Wei Zhang")
    roster().enrol(course, user, Role.STUDENT)
    return user


@pytest.fixture
def assignment(teacher, course):
    return set_assignment(teacher, course, "Pendulums")


@pytest.fixture
def assessed(assignment, student):
    """A submission whose verdict is unqualified."""
    return classroom.assess(classroom.waiting(assignment, student))


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Twenty seconds of a test pattern and a tone: a real recording, though not of a talk."""
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    ffmpeg(
        *("-f", "lavfi", "-i", "testsrc=size=160x90:rate=5", "-f", "lavfi", "-i", "sine=r=8000"),
        *("-t", 20, "-pix_fmt", "yuv420p", "-g", 5, "-movflags", "+faststart", path),
    )
    return path


@pytest.fixture
def stored(tmp_path):
    """Lists every file in the private folder, unfinished uploads included."""
    return lambda: [path for path in (tmp_path / "private").rglob("*") if path.is_file()]


@pytest.fixture
def unscreened(monkeypatch):
    """Lets any bytes pass for a recording, in tests of how bytes travel and of when they count."""
    monkeypatch.setattr("cies_app.services.hand_in.screen", lambda path, limits: None)


@pytest.fixture
def visit(tab, live_server):
    """Opens an address in the one tab, as that person."""

    def visit(user, address):
        share_session(tab.context, classroom.signed_in(user), live_server.url)
        assert tab.goto(address).ok
        return tab

    return visit
