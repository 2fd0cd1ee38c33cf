"""Runs the site: the web server here, and this machine's workers as its children."""

import gc
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from threading import Event
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import DEFAULT_DB_ALIAS, connections
from django.urls import reverse

from cies_app.models import Job
from cies_app.standalone import start_up
from cies_app.standalone.accounts import demo_accounts, first_administrator
from cies_app.standalone.serving import server
from cies_app.workers.housekeeping import keep_house
from cies_app.workers.supervisor import supervise


def run(host: str, port: int, public_url: str | None, *, workers: bool = True) -> None:
    """Until Ctrl-C or SIGTERM."""
    start_up.check_settings()
    start_up.reach_servers()
    settings.DATA_FOLDER.empty_scratch()
    start_up.migrate()
    settings.DATA_FOLDER.mark_served()
    samples = _prepare_demo() if settings.DATA_FOLDER.is_demo else nullcontext()
    with (
        _database_held_open(),
        server.listening(_ready_application(), host, port) as bound_port,
        samples,
    ):
        local_url = f"http://{server.authority(host, bound_port)}"
        print("\n".join(_greeting(local_url, public_url)), flush=True)
        if not workers:
            # Only this machine has the bytes of an upload that awaits its receipt.
            keep_house(Event())
        supervise(_worker_name(), Job.Queue.values if workers else ())


@contextmanager
def _database_held_open() -> Iterator[None]:
    """SQLite's last connection deletes the files that readers need, and a full disk has no room
    to make them again.
    """
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as held:
        if held.vendor == "sqlite":
            held.introspection.table_names()
        yield


def _ready_application() -> WSGIApplication:
    application = get_wsgi_application()
    # Loads every view, which the garbage collector then need not stop all requests to walk.
    reverse("cies:home")
    gc.collect()
    gc.freeze()
    return application


def _worker_name() -> str:
    """A data folder has one site at a time, so a fixed name takes over what the last one left."""
    return f"site on {socket.gethostname()}" if settings.SHARES_DATABASE else "site"


def _prepare_demo() -> AbstractContextManager[None]:
    from cies_app.standalone.demo.background import samples_in_background
    from cies_app.standalone.demo.seed import seed_demo

    demo_accounts.remember(seed_demo())
    return samples_in_background()


def _greeting(local_url: str, public_url: str | None) -> list[str]:
    url = public_url or local_url
    lines = ["", f"CIES is running at {url}/"]
    if public_url:
        lines.append(f"It listens on {local_url}/")
    if public_url and not public_url.startswith("https:"):
        lines.append("Without HTTPS, passwords and videos cross the network unencrypted.")
    lines += [f"Its data is in {settings.DATA_FOLDER.path}", ""]
    if path := first_administrator.welcome_path():
        lines += ["Create the first administrator with this link, which works once:"]
        lines += [f"  {url}{path}", ""]
    if accounts := demo_accounts.listed():
        row = "  {username:<12}{password:<16}{description}"
        lines += [row.format(username="Sign in as", password="Password", description="").rstrip()]
        lines += [*(row.format(**account) for account in accounts), ""]
    return [*lines, "Ctrl-C stops it.", ""]
