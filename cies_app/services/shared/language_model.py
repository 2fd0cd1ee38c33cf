"""The school's own language model as the site names it, and how much of it a page may wait for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import BoundedSemaphore

from cies_app.adapter import User, get_adapter
from cies_app.conf import setting
from grading.content.llm.server import VARIABLES, Server
from grading.errors import BadInput

MAX_PAGE_SECONDS = 20
# In each web process, so that a slow server cannot take all of its threads.
MAX_PAGES_WAITING = 4

_waiting = BoundedSemaphore(MAX_PAGES_WAITING)


def configured_server() -> Server | None:
    if not (given := setting("LLM")):
        return None
    if not (isinstance(given, dict) and given.keys() <= VARIABLES.keys()):
        raise BadInput(
            'CIES["LLM"]', f"must be a dictionary with no keys but {', '.join(VARIABLES)}"
        )
    try:
        return Server(**{"url": "", "model": "", **given})
    except BadInput as error:
        raise BadInput(f'CIES["LLM"]["{error.file}"]', error.cause) from None


@contextmanager
def server_for_page() -> Iterator[Server | None]:
    """`None` if there is none, or if too many pages wait for it already."""
    if (server := configured_server()) is None or not _waiting.acquire(blocking=False):
        yield None
        return
    try:
        yield replace(server, timeout_seconds=min(server.timeout_seconds, MAX_PAGE_SECONDS))
    finally:
        _waiting.release()


def names_to_withhold(student: User | None) -> tuple[str, ...]:
    """A past video has no student."""
    adapter = get_adapter()
    return (adapter.name_of(student), adapter.identifier_of(student)) if student else ()
