"""Run in the host's own process, with a Negotiate header as its argument."""

import sys

import django

django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402

from tests.cies_app.auth.slapd import group_dn  # noqa: E402
from tests.cies_app.auth.visits import recheck, sign_in, user_after  # noqa: E402
from tests.hosts.campus.models import Person  # noqa: E402

call_command("check", fail_level="WARNING")
call_command("migrate", verbosity=0)
local = Person.objects.create(email="wei@example.edu")
by_password = sign_in("wei", path="/enter/")
by_ticket = Client().get("/learn/videos/single-sign-on/", headers={"Authorization": sys.argv[1]})
assert user_after(by_password) == user_after(by_ticket)
assert user_after(by_ticket) not in (local, None)
assert by_ticket.client.get("/learn/videos/").status_code == 200
assert user_after(sign_in("ada", path="/enter/")).email == "ada@example.edu"

settings.CIES["LDAP"]["groups"] = [{"dn": group_dn("others"), "role": "student"}]
recheck()
assert user_after(by_ticket) is None
assert sign_in("wei", path="/enter/").status_code == 403
