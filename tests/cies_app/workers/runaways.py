"""Run in the engine's child process, so they import nothing of Django."""

import time


def grow():
    hoard = b"x" * 300_000_000
    time.sleep(60)
    return len(hoard)


def stand_still(on_progress):
    while True:
        on_progress(0.5)
        time.sleep(0.05)
