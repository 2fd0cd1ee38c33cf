"""The sentences that one teacher keeps for reuse, in all of their courses."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import SavedComment
from cies_app.services import access
from cies_app.services.marking.comments import checked_comment

MAX_SAVED = 100


def _own(teacher: User) -> QuerySet[SavedComment]:
    if not access.keys_taught_by(teacher):
        raise Http404
    return SavedComment.objects.filter(owner=teacher)


def bank_of(teacher: User) -> list[SavedComment]:
    return list(_own(teacher))


def keep(teacher: User, text: str) -> SavedComment:
    bank, text = _own(teacher), checked_comment(text)
    if kept := bank.filter(text=text).first():
        return kept
    if bank.count() >= MAX_SAVED:
        refusal = _("Your bank holds at most %(most)d comments. Remove one first.")
        raise ValidationError(refusal % {"most": MAX_SAVED})
    return SavedComment.objects.create(owner=teacher, text=text)


def discard(teacher: User, key: int) -> None:
    _own(teacher).filter(pk=key).delete()
