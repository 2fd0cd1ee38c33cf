"""The manual keeps up with its own pages and with the code."""

import re
from pathlib import Path

from cies_app.conf import DEFAULTS
from cies_app.services.shared.rate_limits import LIMITS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = [path for package in ("cies_app", "grading") for path in (ROOT / package).rglob("*.py")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]

    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES

    assert set(manual) <= {target for target, _ in links(readme)}


def test_the_settings_page_has_every_key_and_variable():
    code = "".join(path.read_text("utf-8") for path in SOURCES)
    variables = set(re.findall(r'"(CIES_[A-Z_]+)"', code))
    page = prose(ROOT / "docs/reference/settings.md")

    assert "CIES_DATA" in variables
    assert [name for name in (*DEFAULTS, *LIMITS, *variables) if f"`{name}`" not in page] == []
