"""A program that holds one seat's token."""

import re

from tests.web.visitors import Visitor


def client_for(site, club, who, seat=None, **token_fields):
    """Return a function that asks the API: a GET or, given a body, a POST."""
    page = f"/games/lantern/{(seat or who).lower()}/tokens"
    made = Visitor(site, club, who).post(page, label="bot", **token_fields)
    token = re.search(r"fogpost_\w+", made.html)[0]

    def call(path, body=None, **headers):
        headers["Authorization"] = f"Bearer {token}"
        method = "GET" if body is None else "POST"
        return site.test_client().open(f"/api/v1{path}", method=method, headers=headers, json=body)

    return call
