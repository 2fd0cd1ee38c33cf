pytest_plugins = ["tests.recordings"]
