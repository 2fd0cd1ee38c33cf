"""The system's own Firefox, which only WebDriver can drive."""

from pathlib import Path

from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

from tests.browsers import PATIENCE_MS
from tests.servers import program

GECKODRIVER = Path("~/.cache/cies/geckodriver/bin").expanduser()
PREFERENCES = {
    # Beyond what geckodriver turns off: with no names resolved, nothing can call home.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "app.update.auto": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
}


def firefox(preferences):
    options = FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    options.timeouts = {"implicit": PATIENCE_MS, "script": PATIENCE_MS}
    for name, value in (PREFERENCES | preferences).items():
        options.set_preference(name, value)
    # Given its driver, Selenium downloads none and sends no statistics.
    return Firefox(options, FirefoxService(program("geckodriver", GECKODRIVER)))
