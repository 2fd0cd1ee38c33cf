"""Text that a person has typed: fit to store, and to compare."""

import unicodedata

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, ProhibitNullCharactersValidator
from django.utils.translation import gettext as _


def checked_text(name: str, text: str, most_characters: int) -> str:
    text = text.replace("\r\n", "\n").strip()
    try:
        MaxLengthValidator(most_characters)(text)
        ProhibitNullCharactersValidator()(text)
        text.encode()
    except ValidationError as error:
        raise ValidationError({name: error}) from None
    except UnicodeEncodeError:
        raise ValidationError({name: _("This text holds a broken character.")}) from None
    return text


def normalised(text: str) -> str:
    """The same whatever the case, width or spacing. It keeps an ß, which a directory may need."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def folded(text: str) -> str:
    return normalised(text).casefold()


def searchable(text: str) -> str:
    """Without accents too."""
    letters = unicodedata.normalize("NFKD", folded(text.replace("\0", "")))
    return " ".join("".join(each for each in letters if not unicodedata.combining(each)).split())
