"""Reading a language's tag, apart from the transcriber, so that judging does not load it."""


def primary_language(tag: str) -> str:
    """`en` for `en`, `EN` and `en-GB`."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]
