"""The API beyond orders and press. tests/web/test_parity.py compares it with mail and the site."""

import pytest

from gm.service.admin.overrides import kinds
from tests.web.api.clients import client_for
from tests.web.visitors import ARMED


@pytest.fixture
def api(club, site):
    club.create(position=ARMED)
    return client_for(site, club, "France")


def test_the_table_shows_a_seats_own_votes_and_absences_alone(club, site, api):
    italy = client_for(site, club, "Italy")
    before = italy("/table").data
    api("/votes", {"kind": "concede", "seats": ["Turkey"]})
    booking, retry = {"first": "2030-07-03", "last": "2030-07-04"}, {"Idempotency-Key": "July"}
    assert api("/absences", booking, **retry).json == api("/absences", booking, **retry).json
    table = api("/table").json
    assert (table["votes"], table["absences"]) == ({"concede": ["Turkey"]}, [booking])
    assert table["absence_days_left"] == 19
    assert italy("/table").data == before
    last = api("/absences", {"first": "2030-08-01", "last": "2030-08-18"})
    assert last.json["said"].endswith("and have 1 day left.")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/votes", {"kind": "draw", "seats": ["Atlantis"]}),
        ("/votes", {"kind": "pause", "do": "propose"}),
        ("/absences", {"first": "9999-12-31"}),
        ("/absences", {"first": "3 Jul"}),
        ("/resign", {"seat": "Italy"}),
        ("/held-orders", {"do": "file", "orders": ["A PAR - BUR"]}),
        ("/held-press", {"do": "send", "stamp": "1"}),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(api, path, body):
    before = api("/table").data
    assert api(path, body).status_code == 400
    assert api("/table").data == before


def test_resigning_ends_the_token(api):
    assert api("/resign", {"seat": "France"}).json == {"said": "You have resigned from lantern."}
    assert api("/view").status_code == 401


def test_the_sandbox_plays_and_files_nothing(club, api):
    tried = api("/sandbox", {"orders": ["A PAR - BUR", "Germany: A RUH - KIE"]}).json
    units = tried["position"]["units"]
    assert "A BUR" in units["France"] and "A KIE" in units["Germany"]
    assert api("/sandbox", {"orders": ["A PAR - MOS"]}).json["refused"][0]["line"] == "A PAR - MOS"
    assert club.on_file("France") == []


def test_overrides_and_the_final_record_can_be_read(club, api):
    assert api("/record.json").status_code == 404
    club.override(kinds.End(among_all=True), reason="the club is closing")
    assert "the club is closing" in api("/overrides").text
    assert api("/overrides?page=2").json == {"overrides": [], "more": False}
    assert api("/record.json").json["game"] == "lantern"
