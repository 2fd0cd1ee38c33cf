"""Which tests are slow or long, and which make up the quick subset."""

import pytest

pytest_plugins = ["tests.recordings", "tests.odd_recordings", "tests.browsers"]

# A test is slow if it starts a browser or a server, reads ../shared, or lies in one of these paths.
SLOW_MARKERS = {"browser", "cluster", "kerberos", "ldap", "llm"}
SLOW_FIXTURES = {"playwright", "shared"}
SLOW_PATHS = (
    "cies_app/api/test_schema.py::test_no_call_by_a_teacher_or_a_student_is_a_server_error",
    "cies_app/standalone/demo/test_training.py",
    "cies_app/standalone/test_upgrade.py",
    "cies_app/views/submissions/test_odd_hand_ins.py",
    "journeys/",
    "test_wheel.py",
)
# The slow tests that do not fit into the gate's 45 minutes. None of them reads ../shared.
LONG_PATHS = (
    "cies_app/by_point/test_in_a_browser.py::test_a_class_is_marked_by_keyboard",
    "cies_app/views/submissions/recorder/test_in_firefox.py",
    "cluster/test_backup.py",
    "cluster/test_faults.py::test_of_100_hand_ins",
    "cluster/test_rabbitmq.py",
    "hosts/test_academy.py",
    "journeys/test_crashes.py",
    "journeys/test_demo.py",
    "journeys/test_large_upload.py",
    "journeys/test_trained_model.py",
    "platforms/test_setup.py",
)
# Every run takes a video from its upload to the student's feedback.
MAIN_JOURNEY = "journeys/test_in_the_browser.py"
QUICK_PATHS = (
    "cies_app/services/test_review.py",
    "cies_app/views/",
    "grading/judging/",
    "test_docs.py",
)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests too")


def is_slow(item, place):
    return place.startswith(SLOW_PATHS) or bool(
        SLOW_MARKERS & {marker.name for marker in item.iter_markers()}
        or SLOW_FIXTURES & set(item.fixturenames)
    )


# Before pytest's own selection, so that -m sees these markers.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        place = item.nodeid.removeprefix("tests/")
        if is_slow(item, place) and not place.startswith(MAIN_JOURNEY):
            item.add_marker("slow")
        if place.startswith(LONG_PATHS):
            item.add_marker("long")
        if place.startswith(QUICK_PATHS) and not item.get_closest_marker("slow"):
            item.add_marker("quick")

    chosen = config.args_source is pytest.Config.ArgsSource.ARGS or config.option.markexpr
    if not (chosen or config.option.slow):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
