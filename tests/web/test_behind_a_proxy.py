import pytest

from tests.support.browser import Browser
from tests.support.servers import Host


def sign_in_statuses(host, client, tries):
    browser = Browser(host.url, [("X-Forwarded-For", client)])
    page = browser.get("/sign-in")
    return [browser.submit(page, address="x").status for _ in range(tries)]


@pytest.mark.parametrize("proxy, next_visitor", [("127.0.0.1", 400), ("", 429)])
def test_only_a_trusted_proxy_can_tell_visitors_apart(tmp_path, proxy, next_visitor):
    host = Host(tmp_path, trusted_proxy=proxy)
    with host.serving():
        assert sign_in_statuses(host, "192.0.2.1", 25)[-1] == 429
        assert sign_in_statuses(host, "192.0.2.2", 1) == [next_visitor]
