"""Text that a person has typed, fit to store."""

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
