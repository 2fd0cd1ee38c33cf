"""Reading a link out of a letter, and using it."""

import re

from django.test import Client

SITE = "https://school.test"


def path_in(letter):
    (path,) = re.findall(rf"^{SITE}(/\S+)", letter.get_content(), re.MULTILINE)
    return path


def twice(password, **more):
    return {"new_password1": password, "new_password2": password, **more}


def use(path, password, **more):
    """In a browser of its own. Returns the last page."""
    client = Client()
    page = client.get(path, follow=True)
    return client.post(page.request["PATH_INFO"], twice(password, **more), follow=True)
