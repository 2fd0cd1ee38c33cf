import pytest
from django.core.exceptions import ValidationError

from cies_app.auth import outside, rostering
from cies_app.services import invitations
from tests.cies_app import classroom
from tests.cies_app.auth.visits import sign_in, user_after

pytestmark = pytest.mark.ldap


def account_of(login):
    def find_local(name):
        return outside.local_users().filter(username=name).first()

    return rostering.accounts_of([login], find_local)[login]


def test_a_student_is_found_by_name_or_address_before_their_first_sign_in(directory):
    directory.group("students", directory.person("wei"))
    listed = account_of("wei")
    assert account_of("wei@example.edu") == listed == user_after(sign_in("wei"))
    assert account_of("nobody") is None


def test_a_name_that_two_people_have_must_be_made_clear(directory):
    directory.group("students", directory.person("wei"))
    local = classroom.person("wei")
    with pytest.raises(ValidationError, match="local:wei or directory:wei"):
        account_of("wei")
    assert account_of("local:wei") == local
    assert account_of("directory:wei") == user_after(sign_in("wei")) != local


def test_an_unused_invitation_does_not_stand_in_for_the_student(directory, teacher):
    invitations.create_account(teacher, placeholder := type(teacher)(username="wei"))
    directory.group("students", directory.person("wei"))
    assert account_of("wei") == user_after(sign_in("wei")) != placeholder


def test_no_local_account_is_made_for_somebody_whom_the_directory_keeps_out(directory, outage):
    directory.person("ada")
    with pytest.raises(ValidationError, match="has no access here"):
        account_of("ada")
    outage()
    with pytest.raises(ValidationError, match="cannot be reached"):
        account_of("ada")
