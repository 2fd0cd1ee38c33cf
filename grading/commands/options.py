"""Options that the engine's commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from grading.network.embedding.profiles import PROFILES

MAX_SEED = 2**32 - 1


def add_analysis_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        choices=list(PROFILES),
        default="default",
        help="reference is the published sampling in float32, and much slower",
    )
    parser.add_argument(
        "--language",
        type=_language,
        default="en",
        help="the codes of the allowed languages, as en,zh; zh-Hant is Traditional (default: en)",
    )
    parser.add_argument(
        "--oral-model", metavar="DIR", help="a scorer from `cies oral train`, for the shipped one"
    )
    add_json_option(parser)


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def add_seed_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=whole_number(0, MAX_SEED), default=0, help="one seed gives one result"
    )


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return count


def _language(name: str) -> str:
    from grading.speech.transcription.languages import checked_languages

    try:
        return checked_languages(name)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error
