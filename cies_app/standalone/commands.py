"""The options of `cies demo`, `cies serve` and `cies manage`."""

import os
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from cies_app.standalone.data_folder import DEFAULT_DEMO, DEFAULT_SITE, DataFolder
from grading.errors import BadInput

LOOPBACK = "127.0.0.1"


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
    serve.set_defaults(run=_serve)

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


def _demo(options: Namespace) -> int:
    return _run_site(DataFolder(options.data), LOOPBACK, options.port, url=None, demo=True)


def _serve(options: Namespace) -> int:
    if not options.url and not ip_address(options.host).is_loopback:
        raise BadInput(f"--host {options.host}", "also give --url, the address that people open")
    return _run_site(DataFolder(options.data), options.host, options.port, options.url, demo=False)


def _run_site(folder: DataFolder, host: str, port: int, url: str | None, *, demo: bool) -> int:
    import django

    with folder.occupy(demo=demo):
        _select_site(folder, url)
        django.setup()
        from cies_app.standalone import site

        site.run(host, port, url)
    return 0


def _manage(options: Namespace) -> int:
    from django.core.management import execute_from_command_line

    folder = DataFolder(options.data)
    if not folder.database.exists():
        raise BadInput(folder.path, "holds no site; name its folder with --data")
    _select_site(folder, os.environ.get("CIES_URL"))
    execute_from_command_line(["cies manage", *options.command])
    return 0
