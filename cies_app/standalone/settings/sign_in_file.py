"""Reads the settings for signing in from one TOML file and from the environment."""

import json
import os
import tomllib
from pathlib import Path
from typing import Any

from grading.errors import BadInput

SECTIONS = ("ldap", "kerberos", "lti", "rate_limits")


def read_sign_in(default_file: Path) -> dict[str, Any]:
    """Keys for `CIES`. A section in the environment, as JSON, overrides the file key by key."""
    named = os.environ.get("CIES_SIGN_IN")
    file = Path(named or default_file)
    sections = _read_file(file) if named or file.exists() else {}
    for name in SECTIONS:
        variable = f"CIES_{name.upper()}"
        if text := os.environ.get(variable):
            try:
                sections[name] = sections.get(name, {}) | json.loads(text)
            except (ValueError, TypeError):
                raise BadInput(variable, "is not a JSON object") from None
    if "ldap" in sections and (password := os.environ.get("CIES_LDAP_BIND_PASSWORD")):
        sections["ldap"]["bind_password"] = password
    return {name.upper(): section for name, section in sections.items()}


def _read_file(file: Path) -> dict[str, Any]:
    try:
        sections = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadInput(file, f"cannot be read ({error.strerror})") from None
    except ValueError as error:
        raise BadInput(file, f"is not TOML ({error})") from None
    for name, section in sections.items():
        if name not in SECTIONS or not isinstance(section, dict):
            raise BadInput(file, f'has "{name}"; its sections are {", ".join(SECTIONS)}')
    return sections
