"""Does the jobs: the only part of the app that loads the engine."""
