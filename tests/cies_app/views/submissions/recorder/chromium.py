"""Chromium started by hand, since under Playwright no tab is ever hidden or throttled."""

import os
import signal
import subprocess
import time

from tests.processes import wait_for

PATIENCE_MS = 90_000
INSECURE_HOST = "school.test"


class Chromium:
    def __init__(self, playwright, profile, *flags):
        self._playwright, self._ports = playwright, profile / "DevToolsActivePort"
        self._process = subprocess.Popen(
            [
                *("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run"),
                *("--disable-background-networking", "--disable-component-update", "--mute-audio"),
                *("--disable-dev-shm-usage", "--disable-extensions", "--no-proxy-server"),
                *("--remote-debugging-port=0", f"--user-data-dir={profile}"),
                "--auto-select-tab-capture-source-by-title=Slides",
                f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
                *flags,
                "about:blank",
            ],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def __enter__(self):
        try:
            wait_for(lambda: self._ports.exists() and "\n" in self._ports.read_text())
            self._connect()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _connect(self):
        address = f"http://127.0.0.1:{self._ports.read_text().split()[0]}"
        self.context = self._playwright.chromium.connect_over_cdp(address).contexts[0]
        self.context.set_default_timeout(PATIENCE_MS)

    def leave_alone(self, seconds):
        """Without Playwright for a while. Returns the tabs anew, by their titles."""
        self.context.browser.close()
        time.sleep(seconds)
        self._connect()
        return {page.title(): page for page in self.context.pages}

    def close_tabs(self):
        for page in self.context.pages:
            if page.url != "about:blank":
                page.close()
