pytest_plugins = ["tests.recordings", "tests.odd_recordings", "tests.browsers"]
