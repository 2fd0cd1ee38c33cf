from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cies_app.classroom import signed_in
from tests.cies_app.whole_site.school import crowd


def queries_of_each_page(school):
    counts = {}
    for role, user in school.insiders.items():
        client = signed_in(user)
        for _, _, address in school.addresses():
            # The first visit also writes that it happened.
            if client.get(address).status_code == 200:
                with CaptureQueriesContext(connection) as made:
                    client.get(address).getvalue()
                counts[role, address] = len(made)
    return counts


def test_no_page_or_endpoint_makes_more_queries_for_more_submissions(school):
    crowd(school, 4)
    few = queries_of_each_page(school)
    crowd(school, 110)
    many = queries_of_each_page(school)
    assert len(few) > 50
    assert {page: (few[page], count) for page, count in many.items() if count > few[page]} == {}
