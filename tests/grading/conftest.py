import pytest


@pytest.fixture(scope="session")
def talk(real_talk):
    """The engine is held to a real face and voice, where the app's tests use a synthetic talk."""
    return real_talk
