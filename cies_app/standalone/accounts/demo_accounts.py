"""The accounts that the demo prints and its sign-in page lists. A real site has none."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from cies_app.standalone.demo.seed import Account


def remember(accounts: "list[Account]") -> None:
    text = json.dumps([asdict(each) for each in accounts])
    settings.DATA_FOLDER.demo_accounts.write_text(text, "utf-8")


def listed() -> list[dict[str, str]]:
    folder = settings.DATA_FOLDER
    return json.loads(folder.demo_accounts.read_text("utf-8")) if folder.is_demo else []
