"""`cies models fetch`"""

from argparse import Namespace, _SubParsersAction

import grading


def add_to(subparsers: _SubParsersAction) -> None:
    parser = subparsers.add_parser("models", help="Look after the pretrained models.")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    about = (
        "Download and convert the pretrained models now, and print their folder. "
        "Copy it to a machine without a network, and name it there in CIES_MODELS."
    )
    actions.add_parser("fetch", help=about, description=about).set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from grading.runtime.model_cache import cache_folder

    grading.prepare()
    print(cache_folder())
    return 0
