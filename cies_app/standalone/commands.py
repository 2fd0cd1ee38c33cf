"""The options of the commands that run and keep a site."""

import os
import socket
import sys
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote, urlsplit

from cies_app.standalone.data_folder import DEFAULT_DEMO, DEFAULT_SITE, DataFolder
from grading.errors import BadInput

LOOPBACK = "127.0.0.1"
QUEUES = ("preview", "grading", "sound", "playback")
LONGEST_WORKER_NAME = 64


def add_commands(subparsers: "_SubParsersAction[ArgumentParser]") -> None:
    site = Path(os.environ.get("CIES_DATA") or DEFAULT_SITE)

    demo = subparsers.add_parser("demo", help="run the site with sample courses, on this machine")
    _add_port(demo)
    _add_data(demo, DEFAULT_DEMO)
    demo.set_defaults(run=_demo)

    serve = subparsers.add_parser("serve", help="run the site for real use, workers included")
    _add_port(serve)
    _add_data(serve, site)
    serve.add_argument(
        "--host",
        type=_address,
        default=LOOPBACK,
        help="the IP address to listen on (default: %(default)s, this machine alone)",
    )
    serve.add_argument(
        "--url",
        type=_public_url,
        default=os.environ.get("CIES_URL") or None,
        help="the address that people open, such as https://videos.school.example",
    )
    serve.add_argument(
        "--no-workers", action="store_true", help="leave the analysis to `cies worker`"
    )
    serve.set_defaults(run=_serve)

    worker = subparsers.add_parser("worker", help="analyse recordings for a site, on any machine")
    _add_data(worker, site)
    worker.add_argument(
        "--name",
        type=_worker_name,
        default=socket.gethostname(),
        help="each worker needs its own, since it takes over at once what an earlier one of its "
        "name left (default: this machine's name)",
    )
    worker.add_argument(
        "--queue",
        action="append",
        choices=QUEUES,
        help="work at this queue alone; may be repeated (default: all)",
    )
    worker.set_defaults(run=_worker)

    backup = subparsers.add_parser("backup", help="copy the site, running or not, to a new folder")
    backup.add_argument("folder", type=Path, metavar="BACKUP", help="a folder that is new or empty")
    _add_data(backup, site)
    backup.set_defaults(run=_backup)

    restore = subparsers.add_parser("restore", help="fill an empty site from a backup")
    restore.add_argument("folder", type=Path, metavar="BACKUP", help="what `cies backup` wrote")
    _add_data(restore, site)
    restore.add_argument(
        "--check", action="store_true", help="only compare the backup with its hashes"
    )
    restore.set_defaults(run=_restore)

    rebuild = subparsers.add_parser(
        "rebuild-queues", help="work out the queues' rows and counts again from the hand-ins"
    )
    _add_data(rebuild, site)
    rebuild.set_defaults(run=_manage, command=["cies_rebuild_queues"])

    manage = subparsers.add_parser("manage", help="run one of Django's commands on the site")
    _add_data(manage, site)
    manage.add_argument("command", nargs=REMAINDER, help="such as: changepassword NAME")
    manage.set_defaults(run=_manage)


def _add_port(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=8000, metavar="N", help="0 for any (default: %(default)s)"
    )


def _add_data(parser: ArgumentParser, default: Path) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        default=default,
        metavar="DIR",
        help="the folder for the database and the videos (default: %(default)s)",
    )


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text} is not a number from 0 to 65535")
    return int(text)


def _address(text: str) -> str:
    try:
        return str(ip_address(LOOPBACK if text == "localhost" else text))
    except ValueError:
        raise ArgumentTypeError(f"{text} is not an IP address; a name goes in --url") from None


def _worker_name(text: str) -> str:
    if not (text.isprintable() and 0 < len(text) <= LONGEST_WORKER_NAME):
        raise ArgumentTypeError(f"a name has 1 to {LONGEST_WORKER_NAME} characters")
    return text


def _public_url(text: str) -> str:
    url = urlsplit(text)
    origin = f"{url.scheme}://{url.netloc}"
    if url.scheme not in ("http", "https") or not url.hostname or text.rstrip("/") != origin:
        raise ArgumentTypeError(f"{text} is not of the form https://NAME or http://NAME:PORT")
    return origin


def _select_site(folder: DataFolder, url: str | None) -> None:
    """Through the environment, so that the worker processes open the same site."""
    os.environ.update(
        DJANGO_SETTINGS_MODULE="cies_app.standalone.settings",
        CIES_DATA=str(folder.path.resolve()),
        CIES_URL=url or "",
    )


def _open_site(folder: DataFolder, url: str | None = None) -> None:
    import django

    _select_site(folder, url or os.environ.get("CIES_URL"))
    django.setup()


def _require_site(folder: DataFolder) -> None:
    if not (os.environ.get("CIES_DATABASE_URL") or folder.database.exists()):
        raise BadInput(folder.path, "holds no site; name its folder with --data")


def _demo(options: Namespace) -> int:
    folder = DataFolder(options.data)
    with folder.occupy(demo=True):
        os.environ.pop("CIES_URL", None)
        _open_site(folder)
        from cies_app.standalone import site

        site.run(LOOPBACK, options.port, None)
    return 0


def _serve(options: Namespace) -> int:
    if not options.url and not ip_address(options.host).is_loopback:
        raise BadInput(f"--host {options.host}", "also give --url, the address that people open")
    folder = DataFolder(options.data)
    with folder.occupy(demo=False):
        _open_site(folder, options.url)
        from cies_app.standalone import site

        site.run(options.host, options.port, options.url, workers=not options.no_workers)
    return 0


def _worker(options: Namespace) -> int:
    folder = DataFolder(options.data)
    on_its_own = os.environ.get("CIES_DATABASE_URL") and os.environ.get("CIES_STORAGE_URL")
    if not (on_its_own or folder.has_served):
        raise BadInput(
            folder.path,
            "holds no site; name its folder with --data, or set CIES_DATABASE_URL and "
            "CIES_STORAGE_URL",
        )
    with folder.occupy(demo=False, role=f"worker-{quote(options.name, safe='')}"):
        _open_site(folder)
        from cies_app.standalone import start_up
        from cies_app.workers.supervisor import supervise

        start_up.check_settings()
        start_up.reach_servers()
        start_up.await_migrations()
        print(f"The CIES worker {options.name} is running. Ctrl-C stops it.", flush=True)
        supervise(
            options.name, [f"cies_{queue}" for queue in dict.fromkeys(options.queue or QUEUES)]
        )
    return 0


def _backup(options: Namespace) -> int:
    folder = DataFolder(options.data)
    _require_site(folder)
    if folder.is_demo:
        raise BadInput(folder.path, "holds a demo, whose passwords are public")
    _open_site(folder)
    from cies_app.standalone.backup.writing import back_up

    manifest = back_up(options.folder)
    print(f"{options.folder} holds {manifest.summary}.")
    return _report_gaps(manifest.gaps)


def _restore(options: Namespace) -> int:
    from cies_app.standalone.backup.manifest import Manifest

    manifest = Manifest.read(options.folder)
    manifest.verify(options.folder)
    if options.check:
        print(f"{options.folder} is whole: {manifest.summary}.")
        return _report_gaps(manifest.gaps)
    folder = DataFolder(options.data)
    with folder.occupy(demo=False):
        _open_site(folder)
        from cies_app.standalone.backup.restoring import restore

        restore(options.folder, manifest)
    print(f"Restored {manifest.summary}.")
    return _report_gaps(manifest.gaps)


def _report_gaps(gaps: dict[str, str]) -> int:
    for name, cause in gaps.items():
        print(f"cies: {name}: {cause}", file=sys.stderr)
    return 1 if gaps else 0


def _manage(options: Namespace) -> int:
    from django.core.management import execute_from_command_line

    folder = DataFolder(options.data)
    _require_site(folder)
    _select_site(folder, os.environ.get("CIES_URL"))
    execute_from_command_line(["cies manage", *options.command])
    return 0
