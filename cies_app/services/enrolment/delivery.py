"""How an invitation reaches its owner: by email where it can, or else through their inviter."""

from dataclasses import replace

from cies_app.adapter import User
from cies_app.models import Course, Notice, TeachingUnit
from cies_app.services import audit, rates
from cies_app.services.enrolment import invitations
from cies_app.services.enrolment.accounts import Added
from cies_app.services.mail import outbox


def delivered(inviter: User, place: Course | TeachingUnit, added: Added) -> Added:
    """Without its token, if the link goes by email. Call it in the transaction that made it."""
    if added.token is None or added.must_join:
        return added
    user = added.user
    earlier = Notice.objects.filter(recipient=user, kind=Notice.Kind.INVITED)
    if states := set(earlier.values_list("state", flat=True)):
        # One that is still waiting would replace the new link.
        earlier.delete()
    if Notice.State.FAILED in states or not (outbox.is_set_up() and invitations.is_mailable(user)):
        audit.record(inviter, "saw_invitation", place, user)
        return added
    if states:
        rates.spend("invitation", user.pk)
    Notice.objects.create(recipient=user, kind=Notice.Kind.INVITED)
    audit.record(inviter, "mailed_invitation", place, user)
    return replace(added, token=None, mailed=True)
