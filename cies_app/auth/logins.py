"""The name that somebody signs in with."""

import unicodedata


def folded(login: str) -> str:
    """The same for all spellings that differ only in case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", login).lower().split())
