"""The emails whose link sets a password. The link is made as its letter leaves."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage
from django.utils import timezone, translation
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.models import Invitation, Notice
from cies_app.services.enrolment import invitations, recovery
from cies_app.services.mail.letters import language_of, letter, link_to


def account_letter(notice: Notice, address: str) -> EmailMessage | None:
    """None if the link is no longer theirs to have."""
    user = notice.recipient
    # Each try has another link, so no mailbox may take it for a second copy.
    key = f"{notice.pk}.{notice.attempts}"
    if notice.kind == Notice.Kind.INVITED:
        invitation = invitations.to_mail(user)
        return _invitation(key, invitation, address) if invitation else None
    awaited = (timezone.now() - notice.created_at).total_seconds() < settings.PASSWORD_RESET_TIMEOUT
    return _reset(key, user, address) if awaited and recovery.may_reset(user) else None


def _invitation(key: str, invitation: Invitation, address: str) -> EmailMessage:
    days = setting("INVITATION_DAYS")
    # They have opened no page yet, so their own language is unknown.
    with translation.override(language_of(invitation.invited_by or invitation.user)):
        paragraphs = [
            _("Your school has made you an account on its site for video homework."),
            ngettext(
                "Set your password with this link. It works once, for %(days)d day.",
                "Set your password with this link. It works once, for %(days)d days.",
                days,
            )
            % {"days": days},
            link_to("cies:invitation", invitations.token_for_letter(invitation.user, address)),
            _("The link opens your account, so pass it on to nobody."),
        ]
        return letter(key, address, _("Set your password"), paragraphs)


def _reset(key: str, user: User, address: str) -> EmailMessage:
    account = urlsafe_base64_encode(force_bytes(user.pk))
    with translation.override(language_of(user)):
        paragraphs = [
            _("Choose a new password with this link. It works once, for an hour."),
            link_to("password_reset_confirm", account, default_token_generator.make_token(user)),
            _("The link opens your account, so pass it on to nobody."),
            _("If you did not ask for it, do nothing. Your password stays as it is."),
        ]
        return letter(key, address, _("Choose a new password"), paragraphs)
