"""Who may get a link to a new password by email.

A teacher who creates an account types its address, and could type their own. So that address
counts only once the person who set the present password has said that it is theirs.
"""

from typing import Any

from django.conf import settings
from django.db.models.signals import post_save
from django.dispatch import receiver

from cies_app.adapter import User, get_adapter
from cies_app.auth.outside import local_users
from cies_app.models import Introduction


def may_reset(user: User) -> bool:
    return (
        user.is_active
        and user.has_usable_password()
        and local_users().filter(pk=user.pk).exists()
        and not Introduction.objects.filter(user=user, address_confirmed=False).exists()
    )


def address_to_confirm(user: User) -> str:
    """Empty if the account has none, or if no teacher created it."""
    return get_adapter().email_of(user) if Introduction.objects.filter(user=user).exists() else ""


def confirm_address(user: User) -> None:
    """Call it after saving the password."""
    Introduction.objects.filter(user=user).update(address_confirmed=True)


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def _doubt_address(instance: User, created: bool, **_: Any) -> None:
    """With each new password, since an administrator may have set it to shut somebody out."""
    # Django's mark of a new password, which a mere upgrade of its hash does not carry.
    if not created and instance._password is not None:
        Introduction.objects.filter(user=instance).update(address_confirmed=False)
