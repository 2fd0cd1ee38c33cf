"""Runs the whole site on one machine: the web server here, and the workers as its children."""

from contextlib import AbstractContextManager, nullcontext

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

from cies_app.standalone import demo_accounts, first_administrator, server
from cies_app.workers.supervisor import supervise

# A data folder has one site at a time, so a fixed name takes over all that the last one left.
WORKER_NAME = "site"


def run(host: str, port: int, public_url: str | None) -> None:
    """Until Ctrl-C or SIGTERM."""
    settings.DATA_FOLDER.empty_scratch()
    call_command("migrate", interactive=False, verbosity=0)
    call_command("clearsessions")
    samples = _prepare_demo() if settings.DATA_FOLDER.is_demo else nullcontext()
    with server.listening(get_wsgi_application(), host, port) as bound_port, samples:
        local_url = f"http://{server.authority(host, bound_port)}"
        print("\n".join(_greeting(local_url, public_url)), flush=True)
        supervise(WORKER_NAME)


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
