from io import BytesIO

import pytest
from werkzeug.datastructures import FileStorage

from tests.support import marches
from tests.support.club import Club, address
from tests.web.visitors import Visitor


@pytest.fixture
def club(tmp_path):
    made = Club(tmp_path, creators=address("gm"), base_url="http://localhost")
    yield made
    made.context.engine.dispose()


@pytest.fixture
def gm(club, site):
    return Visitor(site, club, "gm")


def create(gm, **fields):
    usual = {"name": "Harbour", "ruleset": "nuclear-diplomacy", "pace": "daily", "talk": "white"}
    return gm.post("/new-game", **usual | fields)


def upload(gm, text, **fields):
    return create(
        gm, **{"diplomacy.board-file": FileStorage(BytesIO(text.encode()), "m.map")}, **fields
    )


def test_a_built_in_board_is_chosen_from_the_list(gm):
    page = create(gm, **{"diplomacy.board": "ancient-med"})
    assert "Nuclear Diplomacy (The Ancient Mediterranean)" in page.text
    assert "<option>Carthage</option>" in page.html
    assert "packed:" not in page.html


def test_the_list_means_nothing_to_other_rules(gm):
    page = create(gm, ruleset="catan", **{"diplomacy.board": "modern", "catan.board": "fixed"})
    assert "Board: fixed" in page.text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("USE standard\nAMEND PAR ABUTS <b>", "Line 2:"),
        ("USE ../marches.map", "cannot be included"),
        ("#" * 200_001, "at most 200,000 bytes"),
    ],
    ids=["fault", "path", "size"],
)
def test_a_bad_file_creates_nothing(gm, text, why):
    page = upload(gm, text)
    assert (page.status, why in page.text, "<b>" in page.html.lower()) == (400, True, False)
    assert gm.get("/games/harbour").status == 404


def test_a_file_that_the_browser_forgot_is_asked_for_again(gm):
    page = upload(gm, marches.MARCHES, grace="soon")
    assert 'value="upload" checked' in page.html
    assert "The board is missing" in create(gm, **{"diplomacy.board": "upload"}).text


def test_a_stored_board_cannot_be_posted(gm):
    assert create(gm, **{"diplomacy.board": marches.options()["board"]}).status == 400


def test_only_built_in_boards_have_pictures(site):
    client = site.test_client()
    picture = client.get("/new-game/boards/diplomacy/pure.png")
    assert picture.data.startswith(b"\x89PNG")
    assert "max-age" in picture.headers["Cache-Control"]
    for path in ("diplomacy/atlantis", "catan/pure", "chess/pure"):
        assert client.get(f"/new-game/boards/{path}.png").status_code == 404


def test_every_page_opens_and_none_shows_the_stored_board(club, site):
    players = {"New-York": address("gm"), "Essex": "bot"}
    club.create(options=marches.options(), players=players, gm=address("host"))
    club.wait(hours=48)
    player, seat = Visitor(site, club, "gm"), "/games/lantern/new-york"
    paths = ("", "/table", "/press", "/press/essex", "/history", "/history/S0066M", "/sandbox")
    pages = [player.get(seat + path) for path in paths]
    pages.append(Visitor(site, club, "host").get("/games/lantern/gm/console"))
    for page in pages:
        assert page.status == 200, page.url
        assert "packed:" not in page.html
        assert "<b>moor" not in page.html.lower()
    view = player.client.get(
        "/api/v1/view", headers={"Authorization": f"Bearer {player.token(seat)}"}
    )
    assert view.json["options"]["board"] == "Marches"
    assert "packed:" not in view.text
