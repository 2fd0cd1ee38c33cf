"""A notice as an email: plain text in its reader's language, with no grade and no student's name.

What people have typed stays out of the headers.
"""

from collections.abc import Iterable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import get_script_prefix, reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.i18n.time_zones import when
from cies_app.models import Notice, ReadingLanguage, Submission

Kind = Notice.Kind

# The subject, and the opening sentences.
WORDING = {
    Kind.RECEIPT: (
        gettext_lazy("Your recording is handed in"),
        gettext_lazy("This is your receipt. A check of the picture and the sound follows."),
    ),
    Kind.FLAWED: (
        gettext_lazy("There is a problem with your recording"),
        gettext_lazy(
            "Your recording is handed in, but a check found a problem with its picture or sound. "
            "That is not a fail. See what it is, and whether you want to record again."
        ),
    ),
    Kind.UNUSABLE: (
        gettext_lazy("Your recording cannot be used as it is"),
        gettext_lazy(
            "Your recording has arrived, but it cannot be used as it is. That is not a fail. "
            "See what is wrong with it, and whether you can hand in a new one."
        ),
    ),
    Kind.REQUESTED: (
        gettext_lazy("Your teacher asks for a new recording"),
        gettext_lazy(
            "Read what your teacher would like you to do differently. "
            "You can hand in again even if the cut-off has passed or you have no attempts left."
        ),
    ),
    Kind.RELEASED: (
        gettext_lazy("Your feedback is ready"),
        gettext_lazy("Your teacher has released your grade and feedback."),
    ),
    Kind.CORRECTED: (
        gettext_lazy("Your feedback has changed"),
        gettext_lazy("Your teacher has changed your grade or your feedback."),
    ),
    Kind.APPEALED: (
        gettext_lazy("A student has appealed a grade"),
        gettext_lazy("An appeal is waiting for an answer. Any teacher of the course can give it."),
    ),
    Kind.ANSWERED: (
        gettext_lazy("Your appeal has an answer"),
        gettext_lazy("Your teacher has answered your appeal."),
    ),
}


def language_of(user: User) -> str:
    stored = ReadingLanguage.objects.filter(user=user).values_list("code", flat=True).first()
    return stored or _site_language()


def _site_language() -> str:
    try:
        # As a request would have it: "en" for "en-us".
        return translation.get_supported_language_variant(settings.LANGUAGE_CODE)
    except LookupError:
        return settings.LANGUAGE_CODE


def remember_language(user: User) -> None:
    code = translation.get_language()
    code = _site_language() if code == settings.LANGUAGE_CODE else code
    if code and code != language_of(user):
        ReadingLanguage.objects.update_or_create({"code": code}, user=user)


def letter_about(submission: Submission, notice: Notice, address: str) -> EmailMessage:
    subject, opening = WORDING[Kind(notice.kind)]
    with translation.override(language_of(notice.recipient)):
        facts = [
            _("Course: %(name)s") % {"name": _one_line(submission.assignment.course.name)},
            _("Assignment: %(title)s") % {"title": _one_line(submission.assignment.title)},
            *(_receipt(submission) if notice.kind == Kind.RECEIPT else ()),
        ]
        paragraphs = [str(opening), "\n".join(facts), link_to("cies:submission", submission.pk)]
        # The same key on each try, so that a mailbox can tell a second copy.
        return letter(str(notice.pk), address, str(subject), paragraphs)


def letter(key: str, address: str, subject: str, paragraphs: Iterable[str]) -> EmailMessage:
    """In the active language."""
    closing = _("This email was sent automatically. Nobody reads replies to it.")
    body = "\n\n".join([*paragraphs, closing])
    headers = {
        "Message-ID": f"<{key}@{urlsplit(setting('SITE_URL')).hostname}>",
        "Auto-Submitted": "auto-generated",
        "Content-Language": str(translation.get_language()),
    }
    return EmailMessage(subject, f"{body}\n", to=[address], headers=headers)


def _receipt(submission: Submission) -> list[str]:
    return [
        _("Attempt: %(number)d") % {"number": submission.attempt},
        _("Handed in: %(time)s") % {"time": when(submission.handed_in_at)},
        *([_("Your teacher uploaded it for you.")] if submission.sent_by_name else []),
        f"SHA-256: {submission.sha256}",
    ]


def link_to(page: str, *keys: object) -> str:
    # A worker has no request to learn a script prefix from, so SITE_URL holds it.
    path = reverse(page, args=keys).removeprefix(get_script_prefix())
    return f"{setting('SITE_URL').rstrip('/')}/{path}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
