import re

import pytest
from sqlmodel import select

from gm.store.tables import Seat
from tests.web.api.clients import client_for
from tests.web.visitors import FRANCE, play

NOW = {"phase": "S1905M", "replay": 0}


@pytest.fixture
def api(site, france):
    headers = {"Authorization": f"Bearer {france.token(FRANCE)}"}

    def call(path, body=None):
        sent = {"data": body} if isinstance(body, bytes) else {"json": body}
        method = "GET" if body is None else "POST"
        return site.test_client().open(f"/api/v1{path}", method=method, headers=headers, **sent)

    return call


def test_a_bot_looks_checks_orders_and_reads_the_result(club, api):
    assert api("/view").json["phase"]["deadline"] == "2030-03-03T12:00:00Z"
    assert "Nuke PAR fires at MUN" in api("/legal-orders").json["orders"]
    assert api("/check", {"orders": ["par-bur"]}).json["standing"] == ["A PAR - BUR"]
    assert club.on_file("France") == []
    slip = api("/orders", NOW | {"orders": ["par-bur", "mar-mos"], "ready": True}).json
    assert (slip["standing"], slip["ready"]) == (["A PAR - BUR"], False)
    assert slip["refused"][0]["line"] == "mar-mos"
    assert api("/orders", NOW | {"ready": True}).json["ready"]
    assert api("/view").json["file"]["orders"] == ["A PAR - BUR"]
    play(club)
    assert api("/orders", NOW | {"orders": ["A BUR H"]}).status_code == 409
    assert [phase["id"] for phase in api("/history").json["phases"]] == ["S1905M"]
    assert "A BUR" in api("/history/S1905M").json["position"]["units"]["France"]


def test_press_goes_out_and_is_listed(club, api):
    sent = api("/press", {"to": ["Italy"], "text": "Peace?"}).json
    assert api("/press").json == {"messages": [sent]}
    club.work()
    assert "Peace?" in club.last("Italy").text
    assert api("/press", {"to": ["Italy"], "broadcast": True, "text": "x"}).status_code == 400


def test_bad_requests_get_a_reason_in_json(club, api):
    bodies = [b"", b"\xff", b"[" * 9999, {"orders": ["A PAR H"]}, NOW | {"order": ["A PAR H"]}]
    for answer in (api("/orders", body) for body in bodies):
        assert answer.status_code == 400
        assert "cannot be read" in answer.json["error"]
    assert api("/orders", b"x" * 600_000).status_code == 413
    assert [api(path).status_code for path in ("/orders", "/nothing")] == [405, 404]
    assert api("/orders").headers["Allow"]
    assert club.on_file("France") == []


def test_a_token_is_shown_once_and_can_be_revoked(france, api):
    page = france.get(f"{FRANCE}/tokens")
    assert "fogpost_" not in page.html
    assert api("/view").status_code == 200
    france.submit(page, revoke=re.search(r'name="revoke" value="(\w+)"', page.html)[1])
    assert api("/view").status_code == 401


def test_a_token_dies_when_its_seat_passes_on(club, api):
    with club.context.writing() as tx:
        seats = {seat.name: seat for seat in tx.db.exec(select(Seat))}
        seats["France"].player_id = seats["Italy"].player_id
    assert api("/view").status_code == 401


def test_the_openapi_document_describes_every_route_and_its_answer(club, site, api):
    play(club)
    answer = site.test_client().get("/api/v1/openapi.json")
    paths, schemas = answer.json["paths"], answer.json["components"]["schemas"]
    routed = {re.sub("<(.*)>", r"{\1}", r.rule) for r in site.url_map.iter_rules()}
    described = {f"/api/v1{path}" for path in [*paths, "/openapi.json"]}
    assert described == {rule for rule in routed if rule.startswith("/api")}
    assert set(re.findall(r"#/components/schemas/(\w+)", answer.text)) == set(schemas)
    gm = client_for(site, club, "gm", console="yes")
    handle = gm("/console/mail").json["mails"][0]["handle"]
    for path in (path for path in paths if "get" in paths[path] and path != "/record.json"):
        got = (gm if "console" in path else api)(path.format(phase="S1905M", handle=handle))
        promised = paths[path]["get"]["responses"]["200"]["content"][got.mimetype]
        if got.is_json:
            name = promised["schema"]["$ref"].rpartition("/")[2]
            assert set(got.json) == set(schemas[name]["properties"])
