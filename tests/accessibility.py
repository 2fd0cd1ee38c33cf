"""WCAG 2.2 AA by axe-core, for the page that a Playwright page shows."""

import sys
from pathlib import Path

from tests.recordings import require

AXE = Path(sys.prefix) / "node_modules/axe-core/axe.min.js"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# All that can differ between light and dark.
OF_COLOUR = ["color-contrast", "link-in-text-block"]
PHONE = {"width": 360, "height": 740}
RUN = """async runOnly => (await axe.run({runOnly, resultTypes: ["violations"]})).violations
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html}`))"""


def faults_of(page):
    """In light and in dark, at the page's present width."""
    require(AXE.exists(), "axe-core")
    page.evaluate(AXE.read_text())
    faults = []
    for scheme, rules in (("dark", OF_COLOUR), ("light", WCAG)):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults += page.evaluate(RUN, rules)
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("it scrolls sideways")
    return faults
