"""The names of spoken languages, in the reader's language."""

from django.utils.translation import get_language_info, gettext


def language_name(code: str) -> str:
    # Django names Chinese by its script, which speech does not have.
    if code == "zh":
        return gettext("Mandarin")
    try:
        return str(get_language_info(code)["name_translated"])
    except KeyError:
        return gettext("Another language (%(code)s)") % {"code": code}
