"""Where the language model is. No message repeats the address or the key."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from grading.errors import BadInput

MAX_TIMEOUT_SECONDS = 120
VARIABLES = {
    "url": "CIES_LLM_URL",
    "model": "CIES_LLM_MODEL",
    "key": "CIES_LLM_KEY",
    "timeout_seconds": "CIES_LLM_TIMEOUT_SECONDS",
}


@dataclass(frozen=True)
class Server:
    """`url` is what comes before `/chat/completions`. A wrong field is a `BadInput` by its name."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    timeout_seconds: float = 30

    def __post_init__(self) -> None:
        if not _is_address(self.url):
            form = "http://HOST:PORT/v1, with no password and no query"
            raise BadInput("url", f"is not of the form {form}")
        if not (isinstance(self.model, str) and self.model.strip() and self.model.isprintable()):
            raise BadInput("model", "must be the name that the server has for the model")
        # http.client refuses any other header, with a message that quotes it.
        if not (isinstance(self.key, str) and re.fullmatch(r"[!-~]*", self.key)):
            raise BadInput("key", "must be ASCII, with no space or line break")
        seconds = self.timeout_seconds
        if not (type(seconds) in (int, float) and 0 < seconds <= MAX_TIMEOUT_SECONDS):
            raise BadInput("timeout_seconds", f"must be over 0 and at most {MAX_TIMEOUT_SECONDS}")

    @classmethod
    def from_environment(cls, given: Mapping[str, str] = os.environ) -> Self | None:
        """`None` if none of the variables is set."""
        url, model, key, seconds = texts = [given.get(name, "") for name in VARIABLES.values()]
        if not any(texts):
            return None
        try:
            return cls(url, model, key, float(seconds or cls.timeout_seconds))
        except ValueError:
            raise BadInput(VARIABLES["timeout_seconds"], "is not a number") from None
        except BadInput as error:
            raise BadInput(VARIABLES[error.file], error.cause) from None


def _is_address(url: object) -> bool:
    if not (isinstance(url, str) and re.fullmatch(r"https?://[^\s@?#]+", url)):
        return False
    try:
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
