import pytest
from django.db import transaction

from cies_app.services.enrolment import outside
from cies_app.standalone.start_up import index_logins

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("field", ["username", "email"])
def test_a_login_is_found_in_any_case_without_reading_every_account(field):
    with transaction.atomic():
        index_logins()
        plan = (
            outside.local_users().filter(**{f"{field}__iexact": "Wei_Z@school.example"}).explain()
        )
        transaction.set_rollback(True)
    assert f"INDEX cies_{field}" in plan
