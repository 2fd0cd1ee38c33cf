import pytest

from tests.accessibility import PHONE, faults_of
from tests.cies_app.whole_site.school import crowd


def pages_of(school):
    """Each different whole page once, with a client that can open it."""
    seen = set()
    for client, addresses in school.walks():
        for name, _, address in addresses:
            response = client.get(address)
            drawn = (name, *{template.name for template in response.templates})
            whole = "cies/base.html" in drawn and response.status_code == 200
            if whole and frozenset(drawn) not in seen:
                seen.add(frozenset(drawn))
                yield client, address


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_every_page_meets_wcag_and_the_content_policy_on_a_phone(school, live_server, tab):
    crowd(school, 4)
    pages, faults = list(pages_of(school)), []
    tab.set_viewport_size(PHONE)
    for client, address in pages:
        tab.context.clear_cookies()
        cookies = [
            {"name": c.key, "value": c.value, "url": live_server.url}
            for c in client.cookies.values()
        ]
        tab.context.add_cookies(cookies)
        assert "script-src" not in (policy := tab.goto(address).headers["content-security-policy"])
        assert "default-src 'self';" in policy
        faults += [(address, fault) for fault in faults_of(tab)]
    assert len(pages) > 35
    assert len([address for _, address in pages if address.startswith("/accounts/reset/")]) == 3
    assert faults == []
