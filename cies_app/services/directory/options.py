"""Reads a dictionary of settings into a dataclass, and says how to mend what does not fit."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from os import PathLike, fspath
from typing import Any, TypeVar, get_args, get_origin

from django.core.exceptions import ImproperlyConfigured

Options = TypeVar("Options")

KINDS = {str: "text", bool: "true or false", int: "a whole number above zero"}


class Misconfigured(ImproperlyConfigured):
    def __init__(self, fault: str, fix: str) -> None:
        super().__init__(f"{fault} {fix}")
        self.fault, self.fix = fault, fix


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise Misconfigured(
                f'CIES["{extra.upper()}"] is set, but {module} is not installed.',
                f'Run: pip install "cies[{extra}]"',
            )


def require_choice(value: str, choices: Any, where: str) -> None:
    if value not in choices:
        raise Misconfigured(f'{where} cannot be "{value}".', f"Use one of: {', '.join(choices)}.")


def read(kind: type[Options], given: object, where: str) -> Options:
    """No message repeats a value, since one of them is a password."""
    if not isinstance(given, Mapping):
        raise Misconfigured(f"{where} is not a dictionary.", "Write it as keys and values.")
    known = {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    for key in given.keys() - known.keys():
        close = get_close_matches(str(key).lower(), known, n=1)
        fix = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(known)}."
        raise Misconfigured(f'{where} has no key "{key}".', fix)
    for key, field in known.items():
        if field.default is MISSING and not given.get(key):
            raise Misconfigured(f'{where} lacks "{key}".', "Add it, with a value.")
    return kind(**{key: _value(known[key].type, given[key], f'{where}["{key}"]') for key in given})


def _value(kind: Any, given: object, where: str) -> Any:
    if get_origin(kind) is tuple:
        if not isinstance(given, list | tuple):
            raise Misconfigured(f"{where} is not a list.", "Put its values in square brackets.")
        each_kind = get_args(kind)[0]
        return tuple(_value(each_kind, each, f"{where}[{n}]") for n, each in enumerate(given))
    if isinstance(kind, type) and is_dataclass(kind):
        return read(kind, given, where)
    value: Any = fspath(given) if isinstance(given, PathLike) else given
    if type(value) is not kind or (kind is int and value <= 0):
        raise Misconfigured(f"{where} has the wrong kind of value.", f"Make it {KINDS[kind]}.")
    return value
